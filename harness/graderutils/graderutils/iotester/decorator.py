"""IOTester.feedback: a run's conditions and feedback for a test that makes its own assertions."""

import linecache
import traceback
from collections.abc import Callable
from functools import wraps
from typing import Any
from unittest import SkipTest, TestCase

from graderutils.iotester import hints, paths, seam, verdicts
from graderutils.iotester.call import Call
from graderutils.iotester.console import Console
from graderutils.iotester.report import Pair, Report, shown
from graderutils.iotester.runs import Runner

Method = Callable[..., Any]

# How unittest's assertions name the two values that they compare.
OPERANDS = (("first", "second"), ("a", "b"), ("expr1", "expr2"), ("member", "container"), ("list1", "list2"),
            ("tuple1", "tuple2"), ("seq1", "seq2"), ("set1", "set2"), ("d1", "d2"))


def assertion_frames(error: BaseException) -> tuple[str, dict[str, Any]]:
    """Returns the teacher's failing line, and the variables of the assertion that it called."""
    line, variables = "", None
    for frame, number in traceback.walk_tb(error.__traceback__):
        if paths.is_beneath(frame.f_code.co_filename, paths.exercise_path):
            line, variables = linecache.getline(frame.f_code.co_filename, number).strip(), None
        elif variables is None and "__unittest" in frame.f_globals:
            variables = dict(frame.f_locals)
    return line, variables or {}


def compared_values(variables: dict[str, Any]) -> list[Pair]:
    """Nothing says which of them is the student's."""
    return [Pair("value", shown(variables[first]), shown(variables[second]), differs=True, labels=("First", "Second"))
            for first, second in OPERANDS if first in variables and second in variables][:1]


class Feedback:
    def __init__(self, runner: Runner, call: Call, is_simple: bool, shows_data: bool, message: str,
                 prepared_test: Callable[[], Any]) -> None:
        self.runner = runner
        self.call = call if shows_data else Call(call.func_name, desc=call.desc)
        self.is_simple = is_simple
        self.message = message
        self.prepared_test = prepared_test
        self.inputs = call.inputs

    def explain_failure(self, test: Any, error: AssertionError) -> None:
        line, variables = assertion_frames(error)
        reason = str(variables.get("msg") or "") if self.is_simple else ""
        notes = [self.message, *self.call.notes(), f"Failed: {line}" if line and not self.is_simple else ""]
        report = Report(reason or hints.message_of(error), notes,
                        [] if self.is_simple else compared_values(variables), self.call.given_data())
        verdicts.publish(test, report, True)
        verdicts.explained(error, report._replace(pairs=[]))

    def run(self, test: Any, body: Callable[[], Any]) -> Any:
        data = verdicts.data_of(test)
        self.runner.restore(clean_up_files=True)
        console = Console(self.inputs)
        try:
            with seam.conditions(paths.student_path, self.runner.settings, console, None), self.runner.limit():
                value = body()
            console.check_size()
        except SkipTest:
            raise
        except BaseException as error:
            if not verdicts.is_explained(error):  # by a check or a decorated method within
                if isinstance(error, AssertionError):
                    self.explain_failure(test, error)
                else:
                    verdicts.explain(test, self.call, error, console.output())
            raise
        if "feedback" not in data:
            verdicts.judge(test, self.call, None, [])
        return value

    def __call__(self, method: Method) -> Method:
        @wraps(method)
        def with_feedback(*args: Any, **kwargs: Any) -> Any:
            owners = (getattr(method, "__self__", None), *args[:1], self.prepared_test())
            test = next((owner for owner in owners if isinstance(owner, TestCase)), None)
            return self.run(test, lambda: method(*args, **kwargs))

        return with_feedback
