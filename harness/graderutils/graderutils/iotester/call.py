"""What a check asks both programs to do."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from graderutils.iotester.console import ENTER
from graderutils.iotester.report import shown

CONSTRUCTOR = ".__init__"


class Call(NamedTuple):
    """The fields are the parameters that most checks share, in their order."""

    func_name: str = ""
    args: Sequence[Any] = ()
    kwargs: Mapping[str, Any] = {}
    inputs: Sequence[Any] = ()
    prog: Callable[..., Any] | None = None
    prog_args: Sequence[Any] = ()
    prog_kwargs: Mapping[str, Any] = {}
    prog_inputs: Sequence[Any] = ()
    desc: str = ""

    def notes(self) -> list[str]:
        name = self.func_name.removesuffix(CONSTRUCTOR)
        subject = f"Tested: {name}()" if name == self.func_name else f"Tested: creating an object of the class {name}"
        return [subject if name else "", str(self.desc)]

    def given_data(self) -> list[tuple[str, str]]:
        inputs = ["(just Enter)" if str(line) == ENTER else str(line) for line in self.inputs]
        arguments = [*map(shown, self.args), *(f"{name}={shown(value)}" for name, value in self.kwargs.items())]
        return [(title, "\n".join(lines)) for title, lines in (("Inputs", inputs), ("Arguments", arguments)) if lines]
