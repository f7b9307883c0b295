"""Lists, dicts, sets and their kin. Each side has a real one, and changes go with the next message.

A container stays shared until one side has no more use for it.
"""

import builtins
from collections.abc import Callable, Iterator
from itertools import chain
from operator import is_
from sys import getrefcount
from typing import Any

from . import copies

globals()["__builtins__"] = dict(vars(builtins))


def pairs(mapping: Any) -> list[Any]:
    return list(chain.from_iterable(mapping.items()))


def fill_mapping(mapping: Any, items: list[Any]) -> None:
    mapping.clear()
    for key, value in zip(items[::2], items[1::2]):
        mapping[key] = value


def fill_defaultdict(mapping: Any, items: list[Any]) -> None:
    mapping.default_factory = items[0]
    fill_mapping(mapping, items[1:])


def fill_sequence(sequence: Any, items: list[Any]) -> None:
    sequence[:] = items


# "module.class": how to list the content, and how to replace it.
TABLE: dict[str, tuple[Callable[[Any], list[Any]], Callable[[Any, list[Any]], Any]]] = {
    "builtins.list": (list, fill_sequence),
    "builtins.bytearray": (list, fill_sequence),
    "builtins.dict": (pairs, fill_mapping),
    "builtins.set": (list, lambda members, items: members.__init__(items)),
    "collections.OrderedDict": (pairs, fill_mapping),
    "collections.Counter": (pairs, fill_mapping),
    "collections.defaultdict": (lambda mapping: [mapping.default_factory, *pairs(mapping)], fill_defaultdict),
    "collections.deque": (lambda queue: [queue.maxlen, *queue], lambda queue, got: queue.__init__(got[1:], got[0])),
}


class Shared:
    __slots__ = ("handle", "kind", "value", "agreed")

    def __init__(self, handle: int, kind: str, value: Any) -> None:
        self.handle, self.kind, self.value = handle, kind, value
        self.agreed: list[Any] = []  # the content that the other side knows

    def content(self) -> list[Any]:
        return TABLE[self.kind][0](self.value)

    def has_changed(self) -> bool:
        now = self.value if type(self.value) is list else self.content()
        return len(now) != len(self.agreed) or not all(map(is_, now, self.agreed))

    def fill(self, items: list[Any]) -> None:
        TABLE[self.kind][1](self.value, items)
        self.agreed = self.content()

    def is_unused(self) -> bool:
        return getrefcount(self.value) <= 2  # this object's reference, and the argument


class Containers:
    def __init__(self, handles: Iterator[int]) -> None:
        self._handles = handles
        self.by_handle: dict[int, Shared] = {}
        self.by_identity: dict[int, Shared] = {}

    def share(self, kind: str, value: object) -> Shared:
        return self._add(Shared(next(self._handles), kind, value))

    def receive(self, handle: int, kind: str) -> Shared:
        """The container of that handle, which starts empty if it is new."""
        return self.by_handle.get(handle) or self._add(Shared(handle, kind, copies.class_in(TABLE, kind)()))

    def forget(self, handle: int) -> None:
        del self.by_identity[id(self.by_handle.pop(handle).value)]

    def _add(self, shared: Shared) -> Shared:
        self.by_handle[shared.handle] = self.by_identity[id(shared.value)] = shared
        return shared
