"""Turns what went wrong into the fields of a record."""

import os
import traceback
import unittest
from types import FrameType

from gradus_unittest import imports, timers

MAX_CHARACTERS = 50_000
FRAMEWORK = (os.path.dirname(os.path.dirname(__file__)) + "/", os.path.dirname(unittest.__file__) + "/",
             os.path.dirname(unittest.__path__[0]) + "/importlib/", "<frozen importlib")

Problem = dict[str, object]


def plain(cause: str, output: str) -> Problem:
    return {"cause": cause, "output": output, "exception": ""}


def frames_of(error: BaseException) -> list[FrameType]:
    return [frame for frame, _ in traceback.walk_tb(error.__traceback__)]


def drop_framework(report: traceback.TracebackException) -> None:
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(FRAMEWORK)]
    for linked in (report.__cause__, report.__context__, *(getattr(report, "exceptions", None) or ())):
        if linked:
            drop_framework(linked)


def format_error(error: BaseException) -> str:
    try:
        report = traceback.TracebackException.from_exception(error)
        drop_framework(report)
        text = "".join(report.format()).replace(f"{timers.__name__}.TimeoutExit", "TimeoutExit")
    except Exception:  # the submission decides what its exceptions do, and tests may have mocked anything
        text = f"{type(error).__name__}\n"
    half = MAX_CHARACTERS // 2
    return text if len(text) <= MAX_CHARACTERS else f"{text[:half]}\n[...]\n{text[-half:]}"


def describe(error: BaseException) -> Problem:
    problem: Problem = {"cause": "timeout" if isinstance(error, timers.TimeoutExit) else "exception",
                        "output": format_error(error), "exception": type(error).__name__}
    if isinstance(error, ModuleNotFoundError) and isinstance(error.name, str):
        files = [frame.f_code.co_filename for frame in frames_of(error)]
        owners = [imports.owners.owner(file) for file in files if not file.startswith(FRAMEWORK)]
        module = error.name.partition(".")[0]
        # What a submitted file set off is the student's, even if it failed inside a library.
        importer = "student" if "student" in owners else owners[-1] if owners else "teacher"
        problem["missing"] = {"module": module, "importer": importer, "expected": imports.owners.is_expected(module)}
    return problem


def is_teachers_skip(error: BaseException) -> bool:
    """Whether the teacher's code raised it, itself or by the running test's skipTest."""
    frames = frames_of(error)
    if any(imports.owners.owner(frame.f_code.co_filename) == "student" for frame in frames):
        return False
    last = frames[-1].f_code
    if last.co_name == "skipTest":
        return any(frame.f_locals.get("self") is frames[-1].f_locals["self"] for frame in frames[:-1])
    return imports.owners.owner(last.co_filename) == "teacher"
