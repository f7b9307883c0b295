"""An exception's state and traceback as plain values, and back."""

import builtins
import os
from collections.abc import Callable, Iterator
from types import FunctionType, TracebackType
from typing import Any

globals()["__builtins__"] = dict(vars(builtins))

MAX_FRAMES = 1000
SLOTS: dict[type, list[str]] = {
    OSError: ["errno", "strerror", "filename", "filename2"],
    SyntaxError: ["msg", "filename", "lineno", "offset", "text", "end_lineno", "end_offset"],
    UnicodeError: ["encoding", "object", "start", "end", "reason"],
    ImportError: ["msg", "name", "path"],
    NameError: ["name"],
    StopIteration: ["value"],
    SystemExit: ["code"],
}
HARNESS = os.path.dirname(os.path.dirname(__file__))

Place = tuple[str, int, str]


def state_of(error: BaseException) -> tuple[tuple[str, Any], ...]:
    slots = [name for kind, names in SLOTS.items() if isinstance(error, kind) for name in names]
    state = [(name, getattr(error, name)) for name in slots if getattr(error, name, None) is not None]
    return (("args", error.args), *state, *vars(error).items())


def restore_state(error: BaseException, state: Any) -> None:
    """Nothing of the class, such as a method, can be hidden this way."""
    slots = [name for kind, names in SLOTS.items() if issubclass(type(error), kind) for name in names]
    for name, value in state:
        if name in ("args", *slots) or not (name.startswith("__") or hasattr(BaseException, name)):
            BaseException.__setattr__(error, name, value)


def places_of(error: BaseException) -> tuple[Place, ...]:
    places = []
    entry = error.__traceback__
    while entry:
        code = entry.tb_frame.f_code
        if not code.co_filename.startswith((HARNESS, "<frozen importlib")):
            places.append((code.co_filename, entry.tb_lineno or 0, code.co_name))
        entry = entry.tb_next
    return tuple(places[-MAX_FRAMES:])


def never_run() -> Iterator[None]:
    yield


def traceback_at(places: Any, may_quote: Callable[[str], bool]) -> TracebackType | None:
    """Real frames, so that they print like any others. Printing quotes the file, so not every file may be named."""
    entry = None
    for file, line, function in reversed(places[-MAX_FRAMES:]):
        if may_quote(file):
            code = never_run.__code__.replace(co_filename=file, co_name=function, co_qualname=function)
            entry = TracebackType(entry, FunctionType(code, {})().gi_frame, -1, line)
    return entry


def history_of(error: BaseException) -> tuple[Any, ...]:
    context = None if error.__suppress_context__ else error.__context__
    return places_of(error), error.__cause__, context, tuple(getattr(error, "__notes__", ()))


def restore_history(error: BaseException, history: Any, may_quote: Callable[[str], bool]) -> None:
    places, cause, context, notes = history
    error.__traceback__ = traceback_at(places, may_quote)
    error.__context__ = context
    if cause is not None:
        error.__cause__ = cause
    if notes:
        error.__notes__ = [str(note) for note in notes]
