"""Immutable values, which cross by copy. The table is all that the other side can have constructed."""

import builtins
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any

globals()["__builtins__"] = dict(vars(builtins))

Parts = Callable[[Any], Any]


def fields(names: str) -> Parts:
    return lambda value: [getattr(value, name) for name in names.split()]


def text(value: object) -> list[str]:
    return [str(value)]


def construct(kind: type, *parts: object) -> object:
    return kind(*parts)


def construct_time(kind: type, fold: int, *parts: object) -> object:
    return kind(*parts, fold=fold)


def construct_fraction(kind: type, numerator: int, denominator: int) -> object:
    return kind(int(numerator), int(denominator))


CLOCK = "hour minute second microsecond tzinfo"

# "module.class": how to take a value apart, and how to put it together.
TABLE: dict[str, tuple[Parts, Callable[..., object]]] = {
    "builtins.int": (lambda value: [hex(value)], lambda _, digits: int(digits, 16)),
    "builtins.bytes": (lambda value: [value.hex()], lambda _, digits: bytes.fromhex(digits)),
    "builtins.tuple": (tuple, lambda _, *items: items),
    "builtins.frozenset": (tuple, lambda _, *items: frozenset(items)),
    "builtins.complex": (fields("real imag"), construct),
    "builtins.range": (fields("start stop step"), construct),
    "builtins.slice": (fields("start stop step"), construct),
    "types.EllipsisType": (fields(""), construct),
    "types.NotImplementedType": (fields(""), construct),
    "decimal.Decimal": (text, construct),
    "fractions.Fraction": (fields("numerator denominator"), construct_fraction),
    "datetime.date": (fields("year month day"), construct),
    "datetime.time": (fields(f"fold {CLOCK}"), construct_time),
    "datetime.datetime": (fields(f"fold year month day {CLOCK}"), construct_time),
    "datetime.timedelta": (fields("days seconds microseconds"), construct),
    "datetime.timezone": (lambda value: value.__getinitargs__(), construct),
    "zoneinfo.ZoneInfo": (fields("key"), construct),
    "pathlib.PosixPath": (text, construct),
    "pathlib.PurePosixPath": (text, construct),
    "uuid.UUID": (text, construct),
}


def name_in(table: dict[str, Any], kind: type) -> str | None:
    """The key for exactly this class, in a table whose keys are "module.class"."""
    for name in table:
        module, _, attribute = name.partition(".")
        if getattr(sys.modules.get(module), attribute, None) is kind:
            return name
    return None


def class_in(table: dict[str, Any], name: str) -> Any:
    if name not in table:
        raise KeyError(name)
    module, _, attribute = name.partition(".")
    return getattr(sys.modules.get(module) or import_module(module), attribute)


def take_apart(name: str, value: object) -> Any:
    return TABLE[name][0](value)


def put_together(name: str, parts: list[Any]) -> object:
    return TABLE[name][1](class_in(TABLE, name), *parts)
