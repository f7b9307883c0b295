"""Notices, and undoes, changes to the machinery that decides whether a test passed."""

import builtins
import unittest
from collections.abc import Iterable
from types import FunctionType

from gradus_unittest import imports

MARKS = ("__unittest_skip__", "__unittest_expecting_failure__")
ABSENT = object()


def callables(owner: object) -> list[str]:
    return [name for name in dir(owner) if callable(getattr(owner, name, None))]


CASE_NAMES = callables(unittest.TestCase)


def code_of(value: object) -> object:
    return value.__code__ if type(value) is FunctionType else None


def is_teachers(value: object) -> bool:
    return type(value) is FunctionType and imports.owners.owner(value.__code__.co_filename) == "teacher"


class Watch:
    """Some attributes of one class or module, as they were when it was made. The teacher may put in functions."""

    def __init__(self, owner: object, names: Iterable[str]) -> None:
        self.owner = owner
        present = vars(owner)
        self.saved = {name: (value := present.get(name, ABSENT), code_of(value)) for name in names}

    def restore(self) -> list[str]:
        present, changed = vars(self.owner), []
        for name, (value, code) in self.saved.items():
            found = present.get(name, ABSENT)
            if found is value and (code is None or code is code_of(found)):
                continue
            if found is not value and is_teachers(found):
                self.saved[name] = found, code_of(found)
                continue
            changed.append(f"{getattr(self.owner, '__name__')}.{name}")
            if value is ABSENT:
                delattr(self.owner, name)
            else:
                setattr(self.owner, name, value)
            if code:
                setattr(value, "__code__", code)
        return changed


def watch_framework(own_classes: Iterable[type]) -> list[Watch]:
    """Call it before any submitted code has run."""
    in_case = {name: value for name, value in vars(unittest.case).items() if isinstance(value, type)}
    classes = [value for value in in_case.values() if value.__module__ == "unittest.case"]
    classes += [unittest.BaseTestSuite, unittest.TestSuite, unittest.TestLoader, unittest.TestResult, *own_classes]
    return [Watch(builtins, ["AssertionError"]), Watch(unittest, ["TestCase"]), Watch(unittest.case, in_case),
            *(Watch(item, [*callables(item), *MARKS]) for item in classes)]


def watch_case(case: type) -> list[Watch]:
    names = [*CASE_NAMES, *MARKS, *(name for name in dir(case) if name.startswith(("test", "assert")))]
    return [Watch(base, [name for name in names if name in MARKS or callable(getattr(case, name, None))])
            for base in case.__mro__ if base not in (unittest.TestCase, object)]


def restore(watches: Iterable[Watch]) -> list[str]:
    return [name for watch in watches for name in watch.restore()]


def replaced_on(test: unittest.TestCase) -> list[str]:
    """The assertion methods that the instance itself hides."""
    return [f"self.{name}" for name, value in vars(test).items()
            if name.startswith("assert") and name in CASE_NAMES and not is_teachers(value)]


def canary_passes() -> bool:
    class Canary(unittest.TestCase):
        def runTest(self) -> None:
            self.assertEqual(0, 1)

    result = unittest.TestResult()
    Canary().run(result)
    return result.wasSuccessful()
