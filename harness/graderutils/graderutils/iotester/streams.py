"""What a program has in place of stdin, stdout and input(). They lead to a Console, perhaps in another process."""

from collections.abc import Callable
from io import TextIOBase

from graderutils.iotester.baseline import Hook


class Screen(TextIOBase):
    encoding = "utf-8"

    def __init__(self, write: Callable[[str], None]) -> None:
        self._write = write

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._write(str.__str__(text))
        return len(text)


class Keyboard(TextIOBase):
    encoding = "utf-8"

    def __init__(self, read: Callable[[int, bool], str]) -> None:
        self._read = read

    def readable(self) -> bool:
        return True

    def read(self, size: int | None = -1) -> str:
        return self._read(-1 if size is None else size, False)

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        return self._read(size, True)


class EchoingInput(Hook):
    name = "input"

    def __init__(self, ask: Callable[[str], str]) -> None:
        self._ask = ask

    def __call__(self, prompt: object = "", /) -> str:
        return self._ask(str(prompt))
