"""Points for how much of a file a student's own tests reach."""

import functools
import importlib.util
import io
import sys
import unittest
from collections.abc import Callable, Sequence
from typing import Any

from graderutils import graderunittest, remote


class Measurement:
    """One run of the student's tests, made by the first test that asks and shared by the rest."""

    def __init__(self, testmodule: str, filename: str) -> None:
        self.testmodule, self.filename = testmodule, filename
        self.has_started = False
        self.failure = "Your tests did not run to their end."
        self.percent = 0.0
        self.missed = ""

    def run_tests(self) -> str:
        """Both modules are imported afresh, so that the lines that define things count as run."""
        earlier = {name: sys.modules.pop(name) for name in {self.testmodule, self.filename} & sys.modules.keys()}
        try:
            suite = unittest.TestLoader().loadTestsFromModule(importlib.import_module(self.testmodule))
            log = io.StringIO()
            passed = unittest.TextTestRunner(stream=log, verbosity=2).run(suite).wasSuccessful()
            return "" if passed else f"Your tests must pass first.\n{log.getvalue()}"
        finally:
            sys.modules.update(earlier)

    def measure(self, coverage: Any) -> None:
        spec = importlib.util.find_spec(self.filename)
        path = spec.origin if spec and spec.origin else f"{self.filename}.py"
        meter = coverage.Coverage(data_file=None, config_file=False, include=[path])
        meter.start()
        try:
            failure = self.run_tests()
        finally:
            meter.stop()
        _, statements, _, missing, self.missed = meter.analysis2(path)
        self.percent = 100 * (len(statements) - len(missing)) / len(statements) if statements else 100
        self.failure = failure

    def check(self, test: unittest.TestCase, coverage: Any, needed: float) -> None:
        if not self.has_started:
            self.has_started = True
            if remote.conn:
                far = remote.conn.modules[__name__].Measurement(self.testmodule, self.filename)
                far.measure(remote.conn.modules["coverage"])
                self.failure, self.percent, self.missed = str(far.failure), float(far.percent), str(far.missed)
            else:
                self.measure(coverage)
        if self.failure:
            test.fail(self.failure)
        if self.percent < needed - 1e-9:
            test.fail(f"Your tests run {self.percent:.2f}% of {self.filename}.py, and {needed:.2f}% is needed. "
                      f"Lines that they never run: {self.missed}")


def make_test(title: str, worth: int, check: Callable[[unittest.TestCase], None]) -> graderunittest.Method:
    def test(self: unittest.TestCase) -> None:
        check(self)

    test.__doc__ = title
    return graderunittest.points(worth)(test)


class TestCoverageMeta(type):
    """class Coverage(unittest.TestCase, metaclass=TestCoverageMeta, testmodule="mine", filename="code", points=[1])"""

    def __new__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any], testmodule: str, filename: str,
                points: Sequence[int], minimum: float = 0) -> "TestCoverageMeta":
        check = functools.partial(Measurement(testmodule, filename).check, coverage=importlib.import_module("coverage"))
        tests = {"test_code": make_test("Your own tests pass", 0, functools.partial(check, needed=0))}
        for step, worth in enumerate(points, 1):
            needed = minimum + (100 - minimum) * step / len(points)
            tests[f"test_coverage_{step:02}"] = make_test(
                f"Your tests cover at least {needed:.4g}% of {filename}.py", worth,
                functools.partial(check, needed=needed))
        return super().__new__(cls, name, bases, {**namespace, **tests})
