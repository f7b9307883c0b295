"""Stand-ins for the other side's classes and objects.

A class becomes a real class here, a mirror, with the same name and ancestry, and an object becomes an instance of
it. So `type`, `isinstance`, `except`, `super` and the operators need no help.
"""

import builtins
from abc import ABCMeta
from collections.abc import Callable
from types import MethodType, ModuleType
from typing import Any

globals()["__builtins__"] = dict(vars(builtins))

Request = Callable[..., Any]

ARITHMETIC = "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and or xor".split()
OPERATORS = frozenset(
    f"__{name}__"
    for name in [prefix + name for name in ARITHMETIC for prefix in ("", "r", "i")]
    + """eq ne lt le gt ge hash bool repr str format bytes int float complex index round trunc floor ceil neg pos abs
    invert len getitem setitem delitem contains iter next reversed call enter exit get fspath await aiter anext aenter
    aexit""".split()
)
# What an instance has as its own, for C code that looks inside, when its class derives from one of these.
CONTENT: dict[type, Callable[[Any], object]] = {
    tuple: lambda value: tuple(tuple.__iter__(value)),
    frozenset: lambda value: tuple(frozenset.__iter__(value)),
    str: str.__str__,
    bytes: bytes.__bytes__,
    int: int.__int__,
    float: float.__float__,
    list: list.copy,
    dict: lambda value: dict(dict.items(value)),
    set: set.copy,
}
OWN_TO_OBJECTS = frozenset(["__class__", "__deepcopy__"])
OWN_TO_MODULES = OWN_TO_OBJECTS | {"__spec__", "__loader__"}
OWN_TO_EXCEPTIONS = OWN_TO_OBJECTS | set(
    "__traceback__ __cause__ __context__ __suppress_context__ __notes__ with_traceback add_note".split()
)
OWN_TO_CLASSES = frozenset("__class__ __name__ __qualname__ __module__ __mro__ __bases__ __subclasses__ mro".split())


def is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


class Origin:
    """What a mirror stands for."""

    def __init__(self, request: Request, twin: type | None, is_open: bool) -> None:
        self.request = request
        self.twin = twin  # this side's own class of the same name, which instances claim as `__class__`
        self.is_open = is_open  # the other side answers for special attributes too


def origin_of(mirror: type) -> Origin:
    origin: Origin = type.__getattribute__(mirror, "__origin_of_mirror__")
    return origin


def ask(proxy: Any, operation: str, *arguments: object) -> Any:
    mirror: Any = proxy if type(proxy) is Mirror else type(proxy)
    return origin_of(mirror).request(operation, proxy, *arguments)


class Mirror(ABCMeta):
    """Derives from ABCMeta only so that a mirror can derive from an abstract class."""

    def __new__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any], **keywords: Any) -> Any:
        """A class statement that derives from a mirror makes the class on the other side."""
        cell = namespace.pop("__classcell__", None)
        made = ask(next(base for base in bases if type(base) is Mirror), "derive", name, bases, namespace, keywords)
        if cell is not None:
            cell.cell_contents = made
        return made

    def __call__(cls, /, *arguments: Any, **keywords: Any) -> Any:
        return ask(cls, "call", arguments, tuple(keywords.items()))

    def __getattribute__(cls, name: str) -> Any:
        if name in OWN_TO_CLASSES or (is_special(name) and not origin_of(cls).is_open):
            return type.__getattribute__(cls, name)
        return ask(cls, "getattr", name)

    def __setattr__(cls, name: str, value: object) -> None:
        ask(cls, "setattr", name, value)

    def __delattr__(cls, name: str) -> None:
        ask(cls, "delattr", name)

    def __dir__(cls) -> Any:
        return ask(cls, "dir")

    def __eq__(cls, other: object) -> bool:
        return other is cls or (other is not None and other is origin_of(cls).twin)

    def __hash__(cls) -> int:
        return object.__hash__(origin_of(cls).twin or cls)

    def __iter__(cls) -> Any:
        return ask(cls, "iter")

    def __len__(cls) -> Any:
        return ask(cls, "len")

    def __getitem__(cls, key: object) -> Any:
        return ask(cls, "getitem", key)

    def __bool__(cls) -> bool:
        return True

    __instancecheck__: Any = type.__instancecheck__
    __subclasscheck__: Any = type.__subclasscheck__


class Member:
    """An attribute of a mirror, as the operators and `super` find it."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __set_name__(self, owner: type, _: str) -> None:
        self.owner = owner

    def __get__(self, proxy: object, _: type | None = None) -> Any:
        if proxy is None:
            return self
        return MethodType(self, proxy) if is_special(self.name) else ask(proxy, "member", self.owner, self.name)

    def __call__(self, proxy: object, /, *arguments: Any, **keywords: Any) -> Any:
        return ask(proxy, "operate", self.owner, self.name, arguments, tuple(keywords.items()))


def own_names(proxy: object) -> frozenset[str]:
    if issubclass(type(proxy), BaseException):
        return OWN_TO_EXCEPTIONS
    return OWN_TO_MODULES if issubclass(type(proxy), ModuleType) else OWN_TO_OBJECTS


def get_attribute(proxy: object, name: str) -> Any:
    if name == "__class__":
        return origin_of(type(proxy)).twin or type(proxy)
    return object.__getattribute__(proxy, name) if name in own_names(proxy) else ask(proxy, "getattr", name)


def set_attribute(proxy: object, name: str, value: object) -> None:
    if name not in own_names(proxy):
        ask(proxy, "setattr", name, value)
    elif issubclass(type(proxy), BaseException):
        BaseException.__setattr__(proxy, name, value)
    else:
        object.__setattr__(proxy, name, value)


FORWARDING = {
    "__getattribute__": get_attribute,
    "__setattr__": set_attribute,
    "__delattr__": lambda proxy, name: ask(proxy, "delattr", name),
    "__dir__": lambda proxy: ask(proxy, "dir"),
    "__copy__": lambda proxy: ask(proxy, "copy"),
    "__deepcopy__": lambda proxy, _: ask(proxy, "deepcopy"),
}


def make_mirror(origin: Origin, module: str, name: str, bases: list[type], members: dict[str, bool]) -> type:
    """A member is False where the class sets it to None, as one that cannot be hashed does."""
    namespace: dict[str, Any] = {
        member: Member(member) if is_set else None
        for member, is_set in members.items()
        if member in OPERATORS or member == "__init__" or not is_special(member)
    }
    namespace.update(FORWARDING, __module__=module, __qualname__=name, __origin_of_mirror__=origin)
    namespace.setdefault("__hash__", object.__hash__)
    return type.__new__(Mirror, name.rpartition(".")[2], tuple(bases), namespace)


def content_of(value: Any) -> object:
    if value is vars(builtins):
        return {}
    if issubclass(type(value), BaseExceptionGroup):
        return value.message, value.exceptions
    return next((read(value) for base, read in CONTENT.items() if issubclass(type(value), base)), None)


def make_proxy(mirror: type, content: Any) -> Any:
    """Runs none of the class's own code."""
    ancestors = type.__getattribute__(mirror, "__mro__")
    base: Any = next(base for base in ancestors if type(base) is not Mirror and base.__module__ == "builtins")
    if issubclass(base, BaseExceptionGroup):
        return base.__new__(mirror, *content)
    if base not in CONTENT:
        return base.__new__(mirror)
    if base is bytes and type(content) is not bytes:
        raise TypeError("not bytes")
    return base.__new__(mirror, content)


def fill_proxy(proxy: Any, content: Any) -> None:
    for base in (list, dict, set):
        if issubclass(type(proxy), base):
            base.__init__(proxy, content)  # type: ignore[misc]
