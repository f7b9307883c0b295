"""Ends a check: puts its feedback on the test, and raises what makes the test fail or be an error.

The HTML goes to `iotester_data`. The plain text travels with the exception, so it is in the test's output.
"""

import sys
import traceback
from typing import Any, NoReturn
from unittest import SkipTest

from graderutils import GraderUtilsError
from graderutils.iotester import hints, paths
from graderutils.iotester.call import Call
from graderutils.iotester.markup import as_html, paragraph
from graderutils.iotester.report import Mismatch, Pair, Report, as_text
from graderutils.iotester.runs import ProgramError
from graderutils.iotester.source import TWIN_SUFFIX
from gradus_unittest.timers import TimeoutExit


class Explanation(list[str]):
    """The notes of an exception that has got its feedback."""


class ModelError(GraderUtilsError):
    """The model solution did not run."""


def data_of(test: Any) -> dict[str, Any]:
    if test is None:
        return {}
    if not isinstance(getattr(test, "iotester_data", None), dict):
        test.iotester_data = {}
    data: dict[str, Any] = test.iotester_data
    return data


def publish(test: Any, report: Report, is_whole_story: bool) -> None:
    """After a pass the traceback stays visible, for the test may yet fail in another way."""
    data_of(test).update(feedback=as_html(report), hideTraceback=is_whole_story)


def explained(error: BaseException, report: Report | None = None) -> BaseException:
    """Marks an exception as having its feedback, and attaches what its own message does not say."""
    rest = as_text(report._replace(reason="")) if report else ""
    BaseException.__setattr__(error, "__notes__", Explanation([rest] if rest else []))
    return error


def is_explained(error: BaseException) -> bool:
    return isinstance(getattr(error, "__notes__", None), Explanation)


def judge(test: Any, call: Call, mismatch: Mismatch | None, pairs: list[Pair]) -> None:
    """The first of `pairs` is the one that was compared."""
    if mismatch and pairs:
        pairs = [pairs[0]._replace(places=mismatch.places, differs=pairs[0].wanted is not None), *pairs[1:]]
    report = Report(mismatch.reason if mismatch else "", call.notes(), pairs, call.given_data())
    publish(test, report, mismatch is not None)
    if mismatch:
        raise explained(AssertionError(as_text(report)))


def explain(test: Any, call: Call, error: BaseException, output: str = "", hint: str = "") -> None:
    """Gives the feedback for an exception, which the caller then raises."""
    is_ours = isinstance(error, (GraderUtilsError, TimeoutExit))
    reason = hints.message_of(error) if is_ours else hints.summary(error)
    pairs = [Pair("output until then", output, places=(len(output), 0))] if output else []
    notes = [hints.place_of(error), hint or hints.hint_for(error), *call.notes()]
    report = Report(reason, notes, pairs, call.given_data())
    publish(test, report, True)
    explained(error, report)


def blame_student(test: Any, call: Call, error: BaseException, output: str = "", hint: str = "") -> NoReturn:
    if isinstance(error, (AssertionError, SkipTest)):  # unittest would take these for the test's own verdict
        error = ProgramError(hints.summary(error)).with_traceback(error.__traceback__)
    elif isinstance(error, ModuleNotFoundError) and f"{error.name}.py" in paths.names_in(paths.model_path):
        error = ProgramError(f"The file {str(error.name).removesuffix(TWIN_SUFFIX)}.py was not submitted.")
    explain(test, call, error, output, hint)
    raise error


def blame_model(test: Any, error: BaseException) -> NoReturn:
    """The traceback quotes the model, so only staff get it."""
    traceback.print_exception(error, file=sys.stderr)
    text = (f"The model solution stopped with {type(error).__name__}, so this test could not check your work. "
            "This is a fault of the exercise: please tell the course staff.")
    data_of(test).update(feedback="", warning=paragraph(text), hideTraceback=True)
    if isinstance(error, ModuleNotFoundError):  # perhaps the machine's fault, which must not become a zero
        raise explained(ModuleNotFoundError(f"{error}. {text}", name=error.name)) from None
    raise explained(ModelError(text)) from None
