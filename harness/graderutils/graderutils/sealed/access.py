"""What one side lets the other do with its objects, and which of its own classes the other may name."""

import builtins
import os
import sys
import types
from abc import ABCMeta
from collections.abc import Callable
from enum import Enum
from functools import cache, partial
from types import CodeType, FrameType, FunctionType, ModuleType, TracebackType
from typing import Any

from . import containers, copies
from .proxies import CONTENT, OPERATORS, Mirror, is_special

globals()["__builtins__"] = dict(vars(builtins))

PLAIN_CLASSES = (object, type, bool, type(None), ModuleType, *CONTENT)
UNNAMED_BUILTINS = {kind.__name__: kind for kind in vars(types).values()
                    if type(kind) is type and kind.__module__ == "builtins"}
LABELS = frozenset(["__name__", "__qualname__", "__module__", "__doc__"])
# Their exceptions steer a test run: they skip a test, or end it as passed.
FRAMEWORKS = ("unittest", "hypothesis", "_pytest")
HARNESS = ("graderutils", "gradus_unittest")
LIBRARIES = tuple(os.path.join(os.path.realpath(prefix), "") for prefix in (sys.base_prefix, sys.prefix, "/usr"))


def is_library(module: str) -> bool:
    if module in sys.builtin_module_names:
        return True
    found = sys.modules.get(module)
    return type(found) is ModuleType and str(vars(found).get("__file__")).startswith(LIBRARIES)


def is_enum(kind: type) -> bool:
    return type(kind) is not Mirror and issubclass(kind, Enum)


def find_class(module: str, name: str) -> type | None:
    """Among what is loaded already. It imports nothing and runs nothing."""
    found: Any = sys.modules.get(module)
    if module == "builtins" and not hasattr(builtins, name):
        return UNNAMED_BUILTINS.get(name)
    for part in name.split("."):
        if type(found) is Mirror or not (type(found) is ModuleType or issubclass(type(found), type)):
            return None
        found = vars(found).get(part)
    is_class = issubclass(type(found), type) and type(found) is not Mirror
    return found if is_class and found.__module__ == module else None


class Access:
    """The student's side, which has nothing to hide."""

    is_open = True

    def is_common(self, module: str) -> bool:
        """Whether it is a module of the teacher's that each side has a copy of."""
        return not is_library(module)

    def twin(self, module: str, name: str) -> type | None:
        return find_class(module, name)

    def replaces_mirror(self, twin: type) -> bool:
        """Whether the twin serves in place of the other side's class, as a value and as a base."""
        return True

    def can_derive(self, twin: type) -> bool:
        if twin in (object, ModuleType, *CONTENT) or issubclass(twin, BaseException):
            return True
        return type(twin) in (type, ABCMeta) and self.is_common(twin.__module__)

    def may_quote(self, file: str) -> bool:
        return False

    def may_lend(self, value: object) -> bool:
        return True

    def may_use(self, target: object) -> bool:
        return True

    def may_read(self, target: object, name: str) -> bool:
        return True

    def may_write(self, target: object, name: str) -> bool:
        return True


class GuardedAccess(Access):
    """The tests' side. The submission may use what it was handed, but cannot walk from there to anything else."""

    is_open = False

    def __init__(self, workspace: str, is_given: Callable[[object], bool]) -> None:
        self._quotable = (os.path.join(workspace, ""), *LIBRARIES)
        self._is_given = cache(is_given)

    def is_common(self, module: str) -> bool:
        found = sys.modules.get(module)
        return type(found) is ModuleType and self._is_given(vars(found).get("__file__"))

    def twin(self, module: str, name: str) -> type | None:
        package = module.partition(".")[0]
        found = None if package in FRAMEWORKS else find_class(module, name)
        if found and package in HARNESS:
            return found if issubclass(found, BaseException) else None
        return found if is_library(module) or self.is_common(module) else None

    def replaces_mirror(self, twin: type) -> bool:
        is_plain = twin in PLAIN_CLASSES or any(copies.name_in(kinds.TABLE, twin) for kinds in (copies, containers))
        return is_plain or issubclass(twin, BaseException) or self.is_common(twin.__module__) or is_enum(twin)

    def may_quote(self, file: str) -> bool:
        return os.path.normpath(file) == file and (file.startswith(self._quotable) or self._is_given(file))

    def may_use(self, target: object) -> bool:
        """The submission has its own copy of a library's class, and this side's could open this side's files."""
        if not issubclass(type(target), type):
            return True
        module = target.__module__
        return not (is_library(module) or self.is_common(module) or module.startswith(HARNESS))

    def may_lend(self, value: object) -> bool:
        test_case = find_class("unittest.case", "TestCase") or ModuleType
        return not issubclass(type(value), (ModuleType, FrameType, CodeType, TracebackType, test_case))

    def may_read(self, target: object, name: str) -> bool:
        if is_special(name):
            return name in LABELS or (name in OPERATORS and not isinstance(target, type))
        if isinstance(target, partial) or (isinstance(target, BaseException) and name == "obj"):
            return False
        mock = find_class("unittest.mock", "NonCallableMock")
        if mock and isinstance(target, mock):
            return not (hasattr(mock, name) or name.startswith(("_", "assert")) or name == "method_calls")
        kind = target if isinstance(target, type) else type(target)
        if name.startswith("_"):
            return not any(is_library(base.__module__) and (base is kind or name in vars(base))
                           for base in kind.__mro__)
        return not (isinstance(target, type) and hasattr(type(target), name))

    def may_write(self, target: object, name: str) -> bool:
        return not (is_special(name) or isinstance(target, (type, FunctionType))) and self.may_read(target, name)
