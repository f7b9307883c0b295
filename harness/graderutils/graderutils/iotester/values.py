"""Comparisons of the student's objects with the model's. Each returns None if they agree.

The student's object may be a proxy. So the model's decides how to compare, and classes are asked of the seam.
"""

import sys
from typing import Any

from graderutils.iotester import seam
from graderutils.iotester.report import Mismatch, shown

EXACT = (bool, str, bytes, bytearray, range)


def class_name(class_repr: str) -> str:
    return class_repr.removeprefix("<class '").removesuffix("'>").rpartition(".")[2]


def is_inexact(value: object) -> bool:
    """There is no Decimal or Fraction unless its module is loaded."""
    classes = [getattr(sys.modules[module], name) for module, name in
               (("decimal", "Decimal"), ("fractions", "Fraction")) if module in sys.modules]
    return isinstance(value, (float, complex, *classes))


def is_within(given: Any, wanted: Any, delta: float) -> bool:
    try:
        return bool(wanted == given or float(abs(wanted - given)) <= delta)
    except ArithmeticError:  # too large for a float, or a signalling NaN
        return False


class ValueComparison:
    def __init__(self, settings: dict[str, Any]) -> None:
        self.settings = settings
        self.open_pairs: set[tuple[int, int]] = set()

    def leaves_agree(self, given: Any, wanted: Any) -> bool:
        if isinstance(wanted, EXACT):
            return bool(wanted == given)
        if isinstance(wanted, int):
            return bool(abs(wanted - given) <= self.settings["max_int_delta"])
        if is_inexact(wanted):
            return is_within(given, wanted, self.settings["max_float_delta"])
        if isinstance(wanted, (set, frozenset)):
            return wanted == set(given)
        return not isinstance(wanted, type) or repr(given) == repr(wanted)

    def compare_items(self, given: Any, wanted: Any, place: str) -> Mismatch | None:
        if len(given) != len(wanted):
            return Mismatch(f"The length of {place} is {len(given)}, but it should be {len(wanted)}.")
        is_dict = isinstance(wanted, dict)
        for key in wanted if is_dict else range(len(wanted)):
            if is_dict and key not in given:
                return Mismatch(f"The key {shown(key):.80} is missing from {place}.")
            mismatch = self.compare(given[key], wanted[key], f"{place}[{shown(key):.80}]")
            if mismatch:
                return mismatch
        return None

    def compare(self, given: Any, wanted: Any, place: str = "the return value") -> Mismatch | None:
        given_class, wanted_class = seam.class_repr(given), repr(type(wanted))
        if given_class != wanted_class:
            advice = " Is a return statement missing?" if given is None and not self.open_pairs else ""
            return Mismatch(f"The type of {place} is {class_name(given_class)}, but it should be "
                            f"{class_name(wanted_class)}.{advice}")
        if not isinstance(wanted, (list, tuple, dict)):
            if self.leaves_agree(given, wanted):
                return None
            return Mismatch(f"Expected {place} to be {shown(wanted):.80}, but it is {shown(given):.80}.")
        pair = id(given), id(wanted)
        if pair in self.open_pairs:  # a container that holds itself
            return None
        self.open_pairs.add(pair)
        mismatch = self.compare_items(given, wanted, place)
        self.open_pairs.remove(pair)
        return mismatch


def missing_attribute(given: dict[str, Any], wanted: dict[str, Any], owner: str) -> Mismatch | None:
    missing = [name for name in wanted if name not in given]
    if not missing:
        return None
    is_private = any(name.startswith("_") and "__" in name.strip("_") for name in missing)
    advice = " A name like _Class__name is written __name inside the class." if is_private else ""
    return Mismatch(f"Your {owner} lacks these attributes: {', '.join(missing)}.{advice}")


def extra_attribute(given: dict[str, Any], wanted: dict[str, Any], owner: str) -> Mismatch | None:
    extra = [str(name) for name in given if name not in wanted]
    return Mismatch(f"Your {owner} has attributes that it should not have: {', '.join(extra)}.") if extra else None


def mistyped_attribute(given: dict[str, Any], wanted: dict[str, Any], owner: str) -> Mismatch | None:
    for name in filter(given.__contains__, wanted):
        given_class, wanted_class = seam.class_repr(given[name]), repr(type(wanted[name]))
        if given_class != wanted_class:
            advice = " This is the docstring of the class." if name == "__doc__" else ""
            return Mismatch(f"The type of the attribute {name} of your {owner} is {class_name(given_class)}, but it "
                            f"should be {class_name(wanted_class)}.{advice}")
    return None


def unequal_attribute(given: dict[str, Any], wanted: dict[str, Any], owner: str) -> Mismatch | None:
    for name in filter(given.__contains__, wanted):
        if not wanted[name] == given[name]:
            return Mismatch(f"The attribute {name} of your {owner} is {shown(given[name]):.80}, but it should be "
                            f"{shown(wanted[name]):.80}.")
    return None


def compare_structure(given: dict[str, Any], wanted: dict[str, Any], checks: list[str]) -> Mismatch | None:
    """`given` and `wanted` have the keys object_attrs and class_attrs."""
    for owner in ("object", "class"):
        key = f"{owner}_attrs"
        for check, compare in ((key, missing_attribute), (key, mistyped_attribute),
                               (f"no_extra_{key}", extra_attribute)):
            mismatch = compare(given[key], wanted[key], owner) if check in checks else None
            if mismatch:
                return mismatch
    return None
