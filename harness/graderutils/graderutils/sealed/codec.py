"""Values as JSON, and the tables of what each side has lent to the other.

None, booleans, floats, strings and small integers are themselves. Any other value is a list:

    ["copy", CLASS, PART...]                   copies.py
    ["builtin", NAME]                          a function of `builtins`; only towards the student's side
    ["class", HANDLE]                          a class
    ["ref", HANDLE]                            a container, or an object of the receiver's
    ["object", HANDLE, CLASS_HANDLE, CONTENT, NAME]  an object of the sender's; NAME is an enum member's

Beside its body a message has tables: the classes that are new to the receiver, the containers that are new or have
changed, the exceptions' details, and the handles that the sender has no more use for.
"""

import builtins
from collections.abc import Iterator
from sys import getrefcount
from types import BuiltinFunctionType
from typing import Any

from . import containers, copies, failures, proxies
from .access import Access, is_enum
from .containers import Containers, Shared
from .proxies import Mirror
from .wire import Broken

globals()["__builtins__"] = dict(vars(builtins))

MAX_DEPTH = 100  # of tuples in tuples; deeper ones cross by reference
MAX_HANDLES = 2_000_000
FIRST_SWEEP = 1000
BUILTINS = {name: value for name, value in vars(builtins).items() if type(value) is BuiltinFunctionType}
BUILTIN_NAMES = {id(value): name for name, value in BUILTINS.items()}


class Tables:
    def __init__(self, access: Access, handles: Iterator[int], request: proxies.Request) -> None:
        self.access, self.handles, self.request = access, handles, request
        self.containers = Containers(handles)
        self.lent: dict[int, Any] = {}
        self.borrowed: dict[int, Any] = {}
        self.handle_of: dict[int, int] = {}  # by id(), for both
        self.stand_ins: dict[int, type] = {}  # by handle: this side's classes that serve in place of mirrors
        self._kinds: dict[int, tuple[type, str | None, str | None]] = {}
        self._next_sweep = FIRST_SWEEP

    def kinds_of(self, kind: type) -> tuple[type, str | None, str | None]:
        """The class, and its names among the copies and among the containers."""
        if id(kind) not in self._kinds:
            self._kinds[id(kind)] = kind, copies.name_in(copies.TABLE, kind), copies.name_in(containers.TABLE, kind)
        return self._kinds[id(kind)]

    def lend(self, value: object) -> int:
        if id(value) not in self.handle_of:
            self.handle_of[id(value)] = handle = next(self.handles)
            self.lent[handle] = value
        return self.handle_of[id(value)]

    def borrow(self, handle: int, value: object) -> None:
        if handle in self.lent or handle in self.borrowed:
            raise Broken("a handle was used twice")
        self.borrowed[handle] = value
        self.handle_of[id(value)] = handle

    def is_lent(self, value: object) -> bool:
        return self.handle_of.get(id(value)) in self.lent

    def sweep(self) -> list[int]:
        """Drops the proxies that nothing uses, now and then."""
        if len(self.borrowed) < self._next_sweep:
            return []
        unused = [handle for handle in self.borrowed if getrefcount(self.borrowed[handle]) <= 2]
        for handle in unused:
            del self.handle_of[id(self.borrowed.pop(handle))]
        self._next_sweep = FIRST_SWEEP + 2 * len(self.borrowed)
        return unused


class Encoder:
    """Makes one message."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._classes: list[Any] = []
        self._containers: list[Shared] = []
        self._errors: dict[int, BaseException] = {}
        self._pending_errors: list[BaseException] = []

    def message(self, body: list[Any], keeps_in_step: bool) -> dict[str, Any]:
        tables = self._tables
        shared = list(tables.containers.by_handle.values()) if keeps_in_step else []
        unused = [each.handle for each in shared if each.is_unused()]
        self._containers += [each for each in shared if each.has_changed()]
        message: dict[str, Any] = {"body": [self._value(value) for value in body], "containers": [], "errors": []}
        while self._containers or self._pending_errors:
            if self._containers:
                message["containers"].append(self._content(self._containers.pop()))
            else:
                message["errors"].append(self._details(self._pending_errors.pop()))
        for handle in unused:
            tables.containers.forget(handle)
        return message | {"classes": self._classes, "unused": unused, "dropped": tables.sweep() if shared else []}

    def _content(self, shared: Shared) -> list[Any]:
        shared.agreed = shared.content()
        return [shared.handle, shared.kind, [self._value(item) for item in shared.agreed]]

    def _details(self, error: BaseException) -> list[Any]:
        state = failures.state_of(error) if self._tables.is_lent(error) else ()
        history = failures.history_of(error) if self._tables.access.is_open else None
        return [self._value(error), self._value(state), self._value(history)]

    def _value(self, value: Any, depth: int = 0) -> Any:
        kind = type(value)
        if kind is str or kind is float or kind is bool or value is None or (kind is int and value.bit_length() < 64):
            return value
        tables = self._tables
        _, copy, container = tables.kinds_of(kind)
        if copy and (depth < MAX_DEPTH or kind not in (tuple, frozenset)):
            return ["copy", copy, *[self._value(part, depth + 1) for part in copies.take_apart(copy, value)]]
        if container and value is not vars(builtins):
            if id(value) not in tables.containers.by_identity:
                self._containers.append(tables.containers.share(container, value))
            return ["ref", tables.containers.by_identity[id(value)].handle]
        if issubclass(kind, type):
            return ["class", self._class(value)]
        if id(value) in BUILTIN_NAMES and not tables.access.is_open:
            return ["builtin", BUILTIN_NAMES[id(value)]]
        return self._object(value, depth) if id(value) in tables.handle_of or tables.access.may_lend(value) else None

    def _object(self, value: Any, depth: int) -> list[Any]:
        tables = self._tables
        if issubclass(type(value), BaseException) and id(value) not in self._errors:
            self._errors[id(value)] = value
            self._pending_errors.append(value)
        handle = tables.lend(value)
        if handle in tables.borrowed:
            return ["ref", handle]
        content = self._value(proxies.content_of(value), depth + 1) if depth < MAX_DEPTH else ["copy", "builtins.tuple"]
        return ["object", handle, self._class(type(value)), content, value._name_ if is_enum(type(value)) else None]

    def _class(self, kind: type) -> int:
        if id(kind) in self._tables.handle_of:
            return self._tables.handle_of[id(kind)]
        bases = [self._class(base) for base in kind.__bases__]
        members = {
            name: member is not None or name not in proxies.OPERATORS
            for base in reversed(kind.__mro__)
            for name, member in vars(base).items()
            if type(name) is str and (base is kind or proxies.is_special(name))
        }
        handle = self._tables.lend(kind)
        self._classes.append([handle, str(kind.__module__), kind.__qualname__, bases, members])
        return handle


class Decoder:
    """Reads one message. It raises whatever a malformed one happens to cause."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._unfilled: list[tuple[object, object]] = []

    def body(self, message: dict[str, Any]) -> list[Any]:
        tables = self._tables
        if len(tables.borrowed) + len(tables.containers.by_handle) + len(message["containers"]) > MAX_HANDLES:
            raise Broken(f"more than {MAX_HANDLES:,} objects are shared with the tests")
        for description in message["classes"]:
            self._class(*description)
        shared = [tables.containers.receive(handle, kind) for handle, kind, _ in message["containers"]]
        for each, (_, _, items) in zip(shared, message["containers"]):
            each.fill([self._value(item) for item in items])
        for details in message["errors"]:
            self._details(*map(self._value, details))
        body = [self._value(value) for value in message["body"]]
        for proxy, content in self._unfilled:
            proxies.fill_proxy(proxy, content)
        for handle in message["unused"]:
            tables.containers.forget(handle)
        for handle in message["dropped"]:
            del tables.handle_of[id(tables.lent.pop(handle))]
        return body

    def _class(self, handle: int, module: str, name: str, base_handles: list[int], members: dict[str, bool]) -> None:
        tables, access = self._tables, self._tables.access
        twin = access.twin(module, name)
        if twin and access.can_derive(twin):
            bases = [twin]
        else:
            bases = [self._base(base) for base in base_handles]
        origin = proxies.Origin(tables.request, twin, not access.is_open)
        tables.borrow(handle, proxies.make_mirror(origin, module, name, bases, members))
        if twin and access.replaces_mirror(twin):
            tables.stand_ins[handle] = twin

    def _base(self, handle: int) -> type:
        twin = self._tables.stand_ins.get(handle)
        base: type = twin if twin and self._tables.access.can_derive(twin) else self._tables.borrowed[handle]
        return base

    def _details(self, error: BaseException, state: Any, history: Any) -> None:
        if not issubclass(type(error), BaseException):
            raise Broken("an exception was expected")
        if state and not self._tables.is_lent(error):
            failures.restore_state(error, state)
        if history:
            failures.restore_history(error, history, self._tables.access.may_quote)

    def _value(self, data: Any, depth: int = 0) -> Any:
        if type(data) is not list:
            return data
        if depth > MAX_DEPTH + 2:
            raise Broken("a value is nested too deeply")
        tables = self._tables
        tag, key = data[:2]
        if tag == "copy":
            return copies.put_together(key, [self._value(part, depth + 1) for part in data[2:]])
        if tag == "ref":
            return tables.lent[key] if key in tables.lent else tables.containers.by_handle[key].value
        if tag == "class":
            return tables.lent[key] if key in tables.lent else tables.stand_ins.get(key, tables.borrowed[key])
        if tag == "builtin" and tables.access.is_open:
            return BUILTINS[key]
        twin: Any = tables.stand_ins.get(data[2])
        if twin and is_enum(twin) and data[4] in twin.__members__:
            return twin[data[4]]
        if key not in tables.borrowed:
            tables.borrow(key, self._object(data[2], self._value(data[3], depth + 1)))
        return tables.borrowed[key]

    def _object(self, class_handle: int, content: object) -> object:
        mirror = self._tables.borrowed[class_handle]
        if not issubclass(type(mirror), Mirror):
            raise Broken("a class was expected")
        twin: Any = self._tables.stand_ins.get(class_handle)
        proxy = proxies.make_proxy(twin if twin and issubclass(twin, BaseException) else mirror, content)
        self._unfilled.append((proxy, content))
        return proxy
