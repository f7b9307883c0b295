"""What the tests have replaced in modules that the submission's process has its own copy of."""

import builtins
import random
import sys
import time
from collections.abc import Callable
from importlib import import_module
from operator import is_
from types import ModuleType
from typing import Any

from .proxies import Mirror, is_special

globals()["__builtins__"] = dict(vars(builtins))

ABSENT = object()
STREAMS = ("stdin", "stdout", "stderr")

Place = tuple[str, str, str]  # a module, a class in it or "", and an attribute
Patches = tuple[tuple[Place, Any], ...]


def place_of(target: object, attribute: str) -> Place | None:
    if type(target) is ModuleType:
        is_forwarded = target is sys and attribute in (*STREAMS, "argv", "modules", "path")
        return None if is_forwarded else (target.__name__, "", attribute)
    if issubclass(type(target), type) and type(target) is not Mirror:
        return target.__module__, getattr(target, "__qualname__"), attribute
    return None


class Watcher:
    """On the tests' side. It sees what `mock.patch` does anywhere, and plain assignments in a few modules."""

    def __init__(self, is_shared: Callable[[str], bool]) -> None:
        self._is_shared = is_shared
        self._originals = [(module, dict(vars(module))) for module in (builtins, random, time)]
        self._mocked: list[tuple[object, Place, object]] = []
        self._told: dict[Place, Any] = {}

    def watch_mock(self, mock: Any) -> None:
        enter, leave = mock._patch.__enter__, mock._patch.__exit__

        def on_enter(patch: Any) -> Any:
            result = enter(patch)
            place = place_of(patch.target, patch.attribute)
            if place and self._is_shared(place[0]):
                self._mocked.append((patch, place, vars(patch.target)[patch.attribute]))
            return result

        def on_exit(patch: Any, *error: Any) -> Any:
            self._mocked = [entry for entry in self._mocked if entry[0] is not patch]
            return leave(patch, *error)

        mock._patch.__enter__, mock._patch.__exit__ = on_enter, on_exit

    def _assigned(self) -> dict[Place, Any]:
        """IOTester's hooks stay here: the other side has its own."""
        return {(module.__name__, "", name): value
                for module, original in self._originals
                if len(vars(module)) != len(original) or not all(map(is_, vars(module).values(), original.values()))
                for name, value in vars(module).items()
                if value is not original.get(name, ABSENT) and not is_special(name)
                and not type(value).__module__.startswith("graderutils.")}

    def changes(self) -> Patches | None:
        """All that are in force, or None if they are the same as last time."""
        now = {place: value for _, place, value in self._mocked} | self._assigned()
        if now.keys() == self._told.keys() and all(value is self._told[place] for place, value in now.items()):
            return None
        self._told = now
        return tuple(now.items())


class Patcher:
    """On the student's side."""

    def __init__(self) -> None:
        self._originals: dict[Place, tuple[Any, Any]] = {}

    def apply(self, patches: Patches) -> None:
        for place in self._originals.keys() - dict(patches).keys():
            target, original = self._originals.pop(place)
            if original is not ABSENT:
                setattr(target, place[2], original)
            elif place[2] in vars(target):
                delattr(target, place[2])
        for place, value in patches:
            if place not in self._originals:
                target = import_module(place[0])
                for name in filter(None, place[1].split(".")):
                    target = getattr(target, name)
                self._originals[place] = target, vars(target).get(place[2], ABSENT)
            setattr(self._originals[place][0], place[2], value)
