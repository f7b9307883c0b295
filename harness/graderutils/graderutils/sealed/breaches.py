"""Reports what could run submitted code beside the tests, so that the result is not called sealed.

What a program or a text will do cannot be known, so this errs on the side of reporting.
"""

import builtins
from os import getpid
from os.path import abspath, isfile
from sys import _getframe, addaudithook
from typing import Any

from gradus_unittest import link
from gradus_unittest.imports import Owners

globals()["__builtins__"] = dict(vars(builtins))

PROCESS_EVENTS = ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.fork", "os.forkpty")
EVENTS = frozenset((*PROCESS_EVENTS, "exec", "import", "ctypes.dlopen", "pickle.find_class"))
# These start processes without an audit event.
SPAWNERS = ("multiprocessing.popen_spawn_posix", "multiprocessing.popen_forkserver")
# These run their caller's text. Other libraries use exec for code of their own, as dataclasses does.
EVALUATORS = ("runpy", "doctest", "timeit", "code", "cProfile", "profile", "bdb", "trace")


def is_submitted(owners: Owners, path: object) -> bool:
    return isinstance(path, str) and owners.owner(abspath(path)) == "student" and isfile(path)


def breach_of(owners: Owners, event: str, subject: Any, caller: Any) -> str | None:
    if event in PROCESS_EVENTS or (event == "import" and subject in SPAWNERS):
        return "started a program"
    if event == "pickle.find_class":
        return "loaded a pickle"
    if event == "ctypes.dlopen" and is_submitted(owners, subject):
        return "loaded a submitted library"
    if event == "exec" and (is_submitted(owners, getattr(subject, "co_filename", None))
                            or owners.owner(caller.f_code.co_filename) == "teacher"
                            or caller.f_globals.get("__name__") in EVALUATORS):
        return "ran text as code"
    return None


def watch(owners: Owners) -> None:
    worker = getpid()

    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if event in EVENTS and getpid() == worker:
            caller = _getframe().f_back or _getframe()
            if breach := breach_of(owners, event, arguments[0] if arguments else None, caller):
                link.remark_once("unsealed", breach)

    addaudithook(hear)
