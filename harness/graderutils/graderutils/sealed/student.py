"""The submission's end of the link, and the program that runs in its sandbox."""

import builtins
import fcntl
import importlib
import os
import sys
from _signal import SIG_BLOCK, SIGIO, pthread_sigmask, signal  # type: ignore
from _socket import AF_UNIX, SCM_RIGHTS, SOL_SOCKET, socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from itertools import count
from os import _exit, chdir
from types import CodeType, ModuleType
from typing import Any, NoReturn

from graderutils import remote
from gradus_unittest import imports, timers

from .access import Access
from .link import INTERRUPTIONS, Link
from .patches import Patcher
from .process import ADDRESS, DESCRIPTOR_BYTES
from .proxies import Request
from .streams import Input, Output, Unsent
from .wire import Broken, Wire

globals()["__builtins__"] = dict(vars(builtins))

__all__ = ["main", "remote"]  # with `remote` loaded, its exceptions are the same classes on both sides


class SupportLoader(SourceFileLoader):
    def __init__(self, name: str, path: str, source: bytes) -> None:
        super().__init__(name, path)
        self._source = source

    def get_data(self, path: str) -> bytes:
        return self._source if path == self.path else super().get_data(path)

    def get_code(self, name: str | None) -> CodeType:
        return self.source_to_code(self._source, self.path)


class SupportFinder:
    """Asks the tests' side for the teacher's modules."""

    def __init__(self, request: Request) -> None:
        self._request = request

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        owners = imports.owners
        own = owners.find_spec(name, path)
        if own and owners.owner(imports.place_of(own)) == "student" and (
                not owners.only_expected or name.partition(".")[0] in owners.expected):
            return own
        found = self._request("source", name)
        if not found or (own and not found[0].endswith(".py")):
            return own
        file, source = found
        if not file.endswith(".py"):
            spec = ModuleSpec(name, None, is_package=True)
            spec.submodule_search_locations = [file]
            return spec
        return spec_from_file_location(name, file, loader=SupportLoader(name, file, source))


def new_module(name: str, path: str) -> ModuleType:
    module = ModuleType(name)
    module.__file__ = path
    return module


class StudentLink(Link):
    def __init__(self, data: socket, control: socket) -> None:
        super().__init__(Wire(data), Access(), count(1, 2))
        self._control = control
        self._interruptions = self._settled = 0
        self._unsent = Unsent(self.request)
        self._patcher = Patcher()
        self._imported: dict[str, ModuleType] = {}
        self._environment: dict[bytes, bytes] = {}
        self._path: tuple[str, ...] = ()
        self._depth = 0
        self._operations: dict[str, Callable[..., Any]] = {
            "start": self._start,
            "import": self._import,
            "library": importlib.import_module,
            "reload": importlib.reload,
            "module": new_module,
            "execute": lambda module, path: imports.SubmissionLoader(module.__name__, path).exec_module(module),
            "derive": lambda base, name, bases, members, named: type(base)(name, bases, dict(members), **named),
        }

    def _start(self, submission: str, teacher: str, expected: list[str], only_expected: bool) -> None:
        imports.install(imports.Owners(submission, teacher, (), expected, only_expected), ())
        sys.meta_path[sys.meta_path.index(imports.owners)] = SupportFinder(self.request)
        vars(sys).update(stdin=Input(self.request), stdout=Output(self._unsent, False),
                         stderr=Output(self._unsent, True))

    def _import(self, name: str) -> ModuleType:
        """The tests ask a second time only when they have forgotten the module, to have it run afresh."""
        if name in self._imported and sys.modules.get(name) is self._imported[name]:
            del sys.modules[name]
        importlib.invalidate_caches()
        self._imported[name] = importlib.import_module(name)
        return self._imported[name]

    def perform(self, operation: str, *arguments: Any) -> Any:
        """While the outermost request runs, any of the submission's threads may take a turn."""
        is_outermost = self._depth == 0
        self._depth += 1
        if is_outermost:
            self.turn.release()
        try:
            if operation in self._operations:
                return self._operations[operation](*arguments)
            return super().perform(operation, *arguments)
        finally:
            self._depth -= 1
            if is_outermost:
                self.turn.acquire()

    def news(self) -> dict[str, Any]:
        output = self._unsent.take()
        return super().news() | ({"output": output} if output else {})

    def hear(self, news: dict[str, Any]) -> None:
        super().hear(news)
        self._settled = news.get("interruptions", self._settled)
        if news.get("folder"):
            with suppress(OSError):  # only the tests have it
                chdir(news["folder"])
        if "argv" in news:
            sys.argv = list(news["argv"])
        if "path" in news:
            sys.path[:0] = [folder for folder in news["path"] if self._path and folder not in self._path]
            self._path = news["path"]
        if "environment" in news:
            self._set_environment({os.fsencode(name): os.fsencode(value) for name, value in news["environment"]})
        if "patches" in news:
            self._patcher.apply(news["patches"])

    def _set_environment(self, now: dict[bytes, bytes]) -> None:
        for name in self._environment.keys() - now.keys():
            os.environb.pop(name, None)
        os.environb.update(now.items() - self._environment.items())
        self._environment = now

    def on_interruption(self, *_: object) -> None:
        """One that was sent before the tests' latest message was meant for an earlier request."""
        with suppress(BlockingIOError):
            self._interruptions += len(self._control.recv(1 << 10))
        if self._interruptions > self._settled:
            self._settled = self._interruptions
            raise timers.TimeoutExit

    def give_up(self, reason: str) -> NoReturn:
        with suppress(Broken):
            self.wire.send({"broken": reason})
        _exit(1)

    def serve(self) -> NoReturn:
        pthread_sigmask(SIG_BLOCK, INTERRUPTIONS)
        signal(SIGIO, self.on_interruption)
        fcntl.fcntl(self._control, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(self._control, fcntl.F_SETFL, os.O_ASYNC | os.O_NONBLOCK)
        self.turn.acquire()
        while True:
            is_aside, news, body = self.receive()
            self.send(self.answer(is_aside, news, body), is_aside)


def hand_over_meters(control: socket) -> None:
    files = filter(os.path.exists, ("/proc/self/statm", "/proc/self/schedstat"))
    numbers = b"".join(os.open(file, os.O_RDONLY).to_bytes(DESCRIPTOR_BYTES, sys.byteorder) for file in files)
    control.sendmsg([b"."], [(SOL_SOCKET, SCM_RIGHTS, numbers)])


def main() -> NoReturn:
    """Exits once it listens, and leaves a child to serve one worker of the tests."""
    listener = socket(AF_UNIX)
    listener.bind(ADDRESS)
    listener.listen(2)
    if os.fork():
        _exit(0)
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in range(3):
        os.dup2(nothing, descriptor)
    data, control = (socket(fileno=getattr(listener, "_accept")()[0]) for _ in range(2))
    listener.close()
    hand_over_meters(control)
    StudentLink(data, control).serve()
