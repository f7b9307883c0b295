"""All that IOTester does where a program runs: the model's side or the student's.

In sealed mode the student's Side is in the student's process, and seam.py calls it through a proxy. So arguments
and results are immutable values, functions, or the program's own objects, and nothing here judges.
"""

import importlib
import os
import random
import sys
from collections.abc import Callable
from contextlib import ExitStack
from types import FunctionType
from typing import Any

from graderutils.iotester import modules
from graderutils.iotester.baseline import Baseline, Hook
from graderutils.iotester.created import CreatedFiles
from graderutils.iotester.import_rule import ImportRule, LentModules
from graderutils.iotester.open_rule import Fetch, OpenRule
from graderutils.iotester.settings import Lists
from graderutils.iotester.streams import EchoingInput, Keyboard, Screen

Pairs = tuple[tuple[str, Any], ...]


def put_back_streams(stdin: Any, stdout: Any) -> None:
    sys.stdin, sys.stdout = stdin, stdout


class Side:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.baseline = Baseline()
        self.created = CreatedFiles(folder)
        self.lent = LentModules()
        self.runs: list[ExitStack] = []

    def begin(self, seed: int | None, imports: Lists, opens: Lists, write: Callable[[str], None],
              read: Callable[[int, bool], str], ask: Callable[[str], str], fetch: Fetch | None = None) -> None:
        """Puts a run's conditions in force until `end`. Runs nest.

        `write`, `read` and `ask` are a Console's. Without a seed this is the body of an ordinary test: it keeps the
        modules that are loaded, and input() does not echo.
        """
        with ExitStack() as undo:
            undo.callback(os.chdir, os.getcwd())
            os.chdir(self.folder)
            undo.callback(self.created.stop_watching, self.created.watch())
            undo.callback(put_back_streams, sys.stdin, sys.stdout)
            put_back_streams(Keyboard(read), Screen(write))
            hooks: list[Hook] = [ImportRule(self.folder, imports, self.lent),
                                 OpenRule(self.folder, opens, self.created, fetch)]
            if seed is not None:
                undo.enter_context(modules.afresh_from(self.folder))
                hooks.append(EchoingInput(ask))
                random.seed(seed)
            for hook in hooks:
                hook.install()
                undo.callback(hook.remove)
            self.runs.append(undo.pop_all())

    def end(self) -> None:
        if self.runs:  # a process that replaced a dead one has none
            self.runs.pop().close()

    def lend(self, sources: tuple[tuple[str, bytes], ...]) -> None:
        """Says which of the model's modules replace this side's own, from now on."""
        self.lent.sources = dict(sources)

    def load(self, name: str) -> Any:
        return self.lent.load(name) if name in self.lent.sources else importlib.import_module(name)

    def share_created_files(self, known: tuple[str, ...], tell: Callable[[tuple[str, ...]], None]) -> None:
        """For a process of the student's own, whose notes die with it."""
        self.created.add(set(known))
        self.created.tell = tell

    def delete_created_files(self) -> None:
        self.created.delete()

    def restore(self) -> None:
        """For a process of the student's own. In the tests' process each IOTester has a Baseline."""
        self.baseline.restore()
        os.chdir(self.folder)

    def random_state(self, module: Any) -> object:
        return random.getstate() if vars(module).get("random") is random else None

    def functions(self, module: Any) -> Pairs:
        return tuple((name, value) for name, value in sorted(vars(module).items()) if isinstance(value, FunctionType))

    def attributes(self, value: object) -> Pairs:
        return tuple(getattr(value, "__dict__", {}).items())

    def class_repr(self, value: object) -> str:
        return repr(value.__class__)
