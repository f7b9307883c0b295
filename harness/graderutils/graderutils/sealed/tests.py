"""The tests' end of the link."""

import builtins
import mmap
import os
import sys
from itertools import count
from os import _exit, getcwd
from time import monotonic
from typing import Any, NoReturn

from graderutils import remote
from gradus_unittest import imports, problems
from gradus_unittest import link as records

from . import breaches, process
from .access import GuardedAccess, is_library
from .importing import Finder
from .link import OPERATIONS, Link
from .patches import Watcher
from .support import Support
from .wire import Wire

globals()["__builtins__"] = dict(vars(builtins))

LOOK_SECONDS = 0.02


class TestsLink(Link):
    def __init__(self, student: process.Process, support: Support, workspace: str, memory_bytes: int | None) -> None:
        access = GuardedAccess(workspace, support.is_given)
        super().__init__(Wire(student.data), access, count(0, 2))
        self._student, self._support, self._memory_bytes = student, support, memory_bytes
        self.watcher = Watcher(lambda module: is_library(module) or access.is_common(module))
        self._told: dict[str, Any] = {}
        self._next_look = 0.0
        self._interruption: BaseException | None = None

    def perform(self, operation: str, *arguments: Any) -> Any:
        if operation == "flush":
            return None
        if operation == "source":
            return self._support.source(str.__str__(arguments[0]))
        if operation == "read":
            return sys.stdin.readline(arguments[1]) if arguments[0] else sys.stdin.read(arguments[1])
        self._check(operation, *arguments)
        return OPERATIONS[operation](*arguments)

    def _check(self, operation: str, target: object, *rest: Any) -> None:
        access = self.tables.access
        if not (self.tables.is_lent(target) and access.may_use(target)):
            raise TypeError("in sealed mode the submission cannot use this object of the tests")
        if operation in ("getattr", "setattr", "delattr", "member", "operate"):
            name = rest[operation in ("member", "operate")]
            may = access.may_write if operation in ("setattr", "delattr") else access.may_read
            if type(name) is not str or not may(target, name):
                raise AttributeError(f"in sealed mode the submission cannot reach {name!r} of this object")

    def news(self) -> dict[str, Any]:
        try:
            folder = getcwd()
        except OSError:
            folder = None
        now = {"folder": folder, "argv": tuple(sys.argv), "interruptions": self._student.interruptions,
               "environment": tuple(getattr(os.environ, "_data", os.environ).items()), "path": tuple(sys.path)}
        news = {name: value for name, value in now.items() if value != self._told.get(name)}
        self._told = now
        if (patches := self.watcher.changes()) is not None:
            news["patches"] = patches
        return super().news() | news

    def hear(self, news: dict[str, Any]) -> None:
        super().hear(news)
        for is_error, text in news.get("output", ()):
            stream = sys.stderr if is_error else sys.stdout
            if stream is not None:
                stream.write(str.__str__(text))

    def wait(self) -> None:
        """A time limit's exception is passed on as an interruption. If that is ignored, the watchdog ends all."""
        while True:
            outcome, value = self.attempt(self.interruptibly, self.wire.wait, LOOK_SECONDS)
            if monotonic() >= self._next_look:
                self._look()
            if outcome == "raise":
                self._interruption = value
                self._student.interrupt()
            elif value:
                return

    def _look(self) -> None:
        self._next_look = monotonic() + LOOK_SECONDS
        self._student.excuse_waiting()
        if self._memory_bytes and self._student.resident_bytes() > self._memory_bytes:
            end_worker("memory", f"Used more than {self._memory_bytes >> 20} MiB of memory.")

    def exchange(self, body: tuple[Any, ...]) -> tuple[str, Any]:
        outcome, value = super().exchange(body)
        interruption, self._interruption = self._interruption, None
        if interruption is None:
            return outcome, value
        return "raise", interruption.with_traceback(value.__traceback__ if outcome == "raise" else None)

    def give_up(self, reason: str) -> NoReturn:
        end_worker("crash", f"Your program stopped before this was finished: {reason}.")


def end_worker(cause: str, output: str) -> NoReturn:
    """The tests hold proxies of what is lost, so both sides start again, just as one shared process would."""
    records.send("last-words", problem=problems.plain(cause, output))
    _exit(1)


class Modules:
    def __init__(self, link: Link) -> None:
        self._link = link

    def __getitem__(self, name: str) -> Any:
        return self._link.request("library", name)

    __getattr__ = __getitem__


class Connection:
    """`remote.conn`. All of it acts in the submission's process."""

    def __init__(self, link: Link) -> None:
        self.modules = Modules(link)
        self.namespace: dict[str, Any] = {}

    @property
    def builtins(self) -> Any:
        return self.modules["builtins"]

    def eval(self, text: str) -> Any:
        return self.builtins.eval(text, self.namespace)

    def execute(self, text: str) -> None:
        self.builtins.exec(text, self.namespace)


def join_iotester(seam: Any, link: Link) -> None:
    sides: list[Any] = []

    def far_side() -> Any:
        if not sides:
            sides.append(seam.meet(link.request("library", seam.__name__).student()))
        return sides[0]

    seam.far_side = far_side


class Sealing:
    """Made once in the watchdog. Each worker then connects to a fresh process."""

    def __init__(self, plan: dict[str, Any], owners: imports.Owners) -> None:
        self._plan = plan
        self._support = Support(owners, plan["groups"])
        self._was_used = mmap.mmap(-1, 1)

    def connect(self) -> None:
        if self._was_used[0]:
            process.restart()
        self._was_used[0] = 1
        owners = imports.owners
        link = TestsLink(process.Process(), self._support, owners.submission, self._plan.get("memory_bytes"))
        os.environ["TMPDIR"] = f"{process.LINK}/tmp"  # so that the submission can open the tests' temporary files
        os.mkdir(os.environ["TMPDIR"])
        link.request("start", owners.submission, owners.teacher, tuple(owners.expected), owners.only_expected)
        after = {"unittest.mock": link.watcher.watch_mock,
                 "graderutils.iotester.seam": lambda seam: join_iotester(seam, link)}
        Finder(owners, link.request, after).install(self._plan["groups"])
        remote.conn = Connection(link)
        breaches.watch(owners)
