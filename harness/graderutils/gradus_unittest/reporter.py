"""Sends exactly one result for each test, however many things unittest has to say about it."""

import sys
import unittest
from collections.abc import Callable
from unittest.util import strclass

from gradus_unittest import guard, libraries, link, problems, timers
from gradus_unittest.hints import Any

Extras = Callable[[unittest.TestCase], dict[str, object]]


class Entry:
    """A test that is yet to be reported."""

    def __init__(self, index: int, test: unittest.TestCase, left_out: bool, watches: list[guard.Watch]) -> None:
        self.index, self.test, self.left_out, self.watches = index, test, left_out, watches


class Reporter(unittest.TestResult):
    def __init__(self, group: int, pending: list[Entry], extras: Extras, limit: timers.Limit) -> None:
        super().__init__()
        self.group, self.pending, self.extras, self.limit = group, pending, extras, limit
        self.entry: Entry | None = None
        self.troubles: list[tuple[str, BaseException, str]] = []  # a status, its cause, and which subtest it was
        self.verdict = ""
        self.started = 0.0

    def report(self, entry: Entry, status: str, fields: dict[str, object]) -> None:
        self.pending.remove(entry)
        link.send("test", group=self.group, test=entry.index, status=status, **fields)

    def renew_limit(self) -> None:
        self.limit.has_expired = False
        self.limit.restart()

    def startTest(self, test: unittest.TestCase) -> None:
        self.renew_limit()
        self.entry = next((entry for entry in self.pending if entry.test is test), None)
        self.troubles, self.verdict = [], ""
        if self.entry:
            link.send("start", group=self.group, test=self.entry.index)
            for name in guard.restore(self.entry.watches):
                link.send("remark", kind="tampered", subject=name)
        libraries.before_test()
        timers.overruns.clear()
        self.started = timers.now()

    def judge(self, entry: Entry) -> tuple[str, problems.Problem]:
        replaced = guard.restore(entry.watches) + guard.replaced_on(entry.test)
        if entry.left_out:
            return "skipped", {}
        if replaced:
            link.send("remark", kind="tampered", subject=replaced[0])
            return "error", problems.plain("tampering", f"{replaced[0]} was replaced while this test ran.")
        for _, error, _ in self.troubles:
            if isinstance(error, timers.TimeoutExit):
                return "error", problems.describe(error)
        if timers.overruns:
            return "error", problems.plain("timeout", timers.describe(timers.overruns[0]))
        if self.troubles:
            status, error, subtest = self.troubles[0]
            problem = describe(error)
            return status, {**problem, "output": f"{problem['output']}{subtest}"}
        if self.verdict:
            return self.verdict, {}
        return "error", problems.plain("not-run", "The test was interrupted.")

    def stopTest(self, test: unittest.TestCase) -> None:
        escaping = sys.exc_info()[1]  # unittest lets KeyboardInterrupt through
        if escaping:
            self.troubles.append(("error", escaping, ""))
        if self.limit.has_expired:
            timers.overruns.append(self.limit.seconds)
        seconds = max(timers.now() - self.started, 0)
        self.renew_limit()
        if self.entry:
            status, problem = self.judge(self.entry)
            self.report(self.entry, status, {"seconds": seconds, **self.extras(test), **problem})
        self.entry, self.troubles = None, []

    def fixture_ended(self, description: str, error: BaseException) -> None:
        """unittest names the fixture only in text, such as `setUpClass (module.Class)`."""
        self.renew_limit()
        fixture, _, owner = description.removesuffix(")").partition(" (")
        affected = [entry for entry in self.pending if fixture.startswith("setUp") and owner in (
            type(entry.test).__module__, strclass(type(entry.test)))]
        if not affected:
            link.send("remark", kind="fixture", subject=problems.format_error(error))
        self.charge(affected, error)

    def charge(self, entries: list[Entry], error: BaseException) -> None:
        is_skip = isinstance(error, unittest.SkipTest) and problems.is_teachers_skip(error)
        problem = describe(error)
        for entry in entries:
            if is_skip or entry.left_out:
                self.report(entry, "skipped", {"seconds": 0})
            else:
                self.report(entry, "error", {"seconds": 0, **problem})

    def addError(self, test: object, err: Any) -> None:
        if isinstance(test, unittest.TestCase):
            self.troubles.append(("error", err[1], ""))
        else:
            self.fixture_ended(str(test), err[1])

    def addFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.troubles.append(("failed", err[1], ""))

    def addSubTest(self, test: unittest.TestCase, subtest: Any, err: Any) -> None:
        if err:
            status = "failed" if issubclass(err[0], test.failureException) else "error"
            self.troubles.append((status, err[1], f"In the subtest {subtest._subDescription()}\n"))
            # unittest then leaves the test at once, rather than start the next subtest with no time left.
            self.failfast = isinstance(err[1], timers.TimeoutExit)

    def addSkip(self, test: object, reason: str) -> None:
        error = sys.exc_info()[1]
        if not isinstance(error, unittest.SkipTest):  # by a mark, and `left_out` knows those of the teacher
            self.troubles.append(("error", unittest.SkipTest(reason), ""))
        elif not isinstance(test, unittest.TestCase):
            self.fixture_ended(str(test), error)
        elif not problems.is_teachers_skip(error):
            self.troubles.append(("error", error, ""))
        else:  # a skipped subtest leaves the verdict to the others
            self.verdict = "skipped" if self.entry and test is self.entry.test else "passed"

    def addSuccess(self, test: unittest.TestCase) -> None:
        self.verdict = "passed"

    def addExpectedFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.troubles.append(("error", err[1], ""))

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        """Only a test that is `left_out` may expect to fail."""


def describe(error: BaseException) -> problems.Problem:
    problem = problems.describe(error)
    if isinstance(error, unittest.SkipTest):
        problem.update(cause="skip", output=f"{problem['output']}Submitted code cannot skip a test.\n")
    return problem
