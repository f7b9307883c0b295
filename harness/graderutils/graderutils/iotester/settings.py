"""An IOTester's settings."""

from typing import Any

DEFAULT_SETTINGS: dict[str, Any] = {
    "max_float_delta": 0.02,
    "max_int_delta": 0,
    "max_exec_time": 30,
    "ignored_characters": [".", ",", "!", "?", ":", ";", "'"],
    "import_whitelist": ["collections", "copy", "csv", "datetime", "decimal", "functools", "itertools", "math",
                         "numbers", "random", "re", "statistics", "string", "time"],
    "import_blacklist": [],
    "open_whitelist": [],
    "open_blacklist": ["*"],
}
TYPES = {name: type(value) for name, value in DEFAULT_SETTINGS.items()}
PAIRS = (("import_whitelist", "import_blacklist"), ("open_whitelist", "open_blacklist"))

# A whitelist and a blacklist, of which one is empty.
Lists = tuple[tuple[str, ...], tuple[str, ...]]


def updated(settings: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Returns new settings, or raises an AssertionError that names the wrong one."""
    if not isinstance(changes, dict):
        raise AssertionError("IOTester's settings must be a dict")
    result = dict(settings)
    for pair in PAIRS:
        if any(name in changes for name in pair):
            result.update({name: [] for name in pair})
    result.update(changes)
    for name, kind in TYPES.items():
        if not isinstance(result[name], kind):
            raise AssertionError(f"The IOTester setting {name} must be of type {kind.__name__}, not {result[name]!r}")
    for white, black in PAIRS:
        if bool(result[white]) == bool(result[black]):
            raise AssertionError(f"Exactly one of the IOTester settings {white} and {black} must be non-empty")
    return result


def lists_for(settings: dict[str, Any], action: str) -> Lists:
    return tuple(settings[f"{action}_whitelist"]), tuple(settings[f"{action}_blacklist"])


def permits(lists: Lists, name: str) -> bool:
    white, black = lists
    if white:
        return "*" in white or name in white
    return "*" not in black and name not in black
