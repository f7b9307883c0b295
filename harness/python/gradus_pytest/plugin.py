"""The pytest plugin. It sends an opening record, the cases as they run, and a completion record."""

# The hook markers of pluggy 1.0 have no types.
# mypy: allow-untyped-decorators

from __future__ import annotations

import atexit
import os
from collections.abc import Generator, Sequence
from typing import Any

import pytest
from _pytest.config import ConftestImportFailure

from gradus_pytest import canary, json_report, remarks
from gradus_pytest.channel import Channel
from gradus_pytest.details import Details

MAX_MESSAGE = 2000
MAX_MESSAGES = 50
SELECTING_FLAGS = ("-k", "-m", "--deselect", "--lf", "--last-failed", "--sw", "--stepwise")
LISTING_OPTIONS = ("collectonly", "showfixtures", "show_fixtures_per_test")

Wrapper = Generator[None, Any, None]


def describe(report: pytest.TestReport | pytest.CollectReport) -> str:
    """What went wrong and where, without the source of the test."""
    if hasattr(report, "wasxfail"):
        return f"Marked as expected to fail. {report.wasxfail}".strip()
    if isinstance(report.longrepr, tuple):
        return report.longrepr[2]
    lines = report.longreprtext.splitlines()
    errors = [line[1:] for line in lines if line.startswith("E ")]
    margin = min((len(line) - len(line.lstrip()) for line in errors if line.strip()), default=0)
    text = "\n".join([line[margin:] for line in errors] or lines[-20:])[:MAX_MESSAGE]
    crash = getattr(report.longrepr, "reprcrash", None)
    if crash:
        text += f"\n(at {str(crash.path).rpartition('/')[2]}, line {crash.lineno})"
    if report.capstdout:
        text += f"\nIt printed:\n{report.capstdout[-MAX_MESSAGE // 2:]}"
    return text


class Reporter:
    """Follows one run of pytest, from before it reads any file of the checkout."""

    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.arguments = [str(argument) for argument in config.invocation_params.args]
        self.is_counted = json_report.COUNTING_FLAG in self.arguments
        self.writes_report = False
        self.only_lists = False
        self.is_over = False
        self.outcomes: dict[str, str] = {}
        self.unfinished = self.finished = self.problems = 0
        self.remarked: set[str] = set()
        self.channel = Channel()
        self.channel.send("open", counted=self.is_counted)
        atexit.register(self.channel.send, "exit")  # the first to be registered is the last to run

    def remark_once(self, kind: str, subject: str) -> None:
        if kind not in self.remarked:
            self.remarked.add(kind)
            self.channel.send("remark", kind=kind, subject=subject)

    def send_problem(self, event: str, outcome: str, report: pytest.TestReport | pytest.CollectReport) -> None:
        self.problems += 1
        message = describe(report) if self.problems <= MAX_MESSAGES else ""
        self.channel.send(event, name=report.nodeid or "the tests", outcome=outcome, message=message)

    def complete(self, status: int, canary_passed: bool = False) -> None:
        if self.is_over:
            return
        self.is_over = True
        for kind, path in remarks.about_files(self.config):
            self.channel.send("remark", kind=kind, subject=path)
        self.channel.send("completion", status=status, canary_passed=canary_passed)
        self.channel.hand_back()

    def stop(self, cause: str) -> None:
        if not self.is_over:
            self.channel.send("stop", cause=cause[:200])

    def end_without_session(self, error: BaseException) -> None:
        if isinstance(error, (ConftestImportFailure, pytest.UsageError)):
            self.complete(pytest.ExitCode.USAGE_ERROR)
        else:
            self.stop(type(error).__name__)

    @pytest.hookimpl(hookwrapper=True, trylast=True)  # pytest's own wrapper raises past those outside it
    def pytest_cmdline_parse(self) -> Wrapper:
        outcome = yield
        if outcome.excinfo:
            self.end_without_session(outcome.excinfo[1])

    @pytest.hookimpl(tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: pytest.Config, parser: pytest.Parser) -> None:
        if not hasattr(early_config.known_args_namespace, "json_report"):
            json_report.add_options(parser)
            self.writes_report = not self.is_counted

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Wrapper:
        self.only_lists = any(config.getoption(name, False) for name in LISTING_OPTIONS)
        outcome = yield
        if outcome.excinfo:
            self.end_without_session(outcome.excinfo[1])
        else:
            self.complete(int(outcome.get_result() or 0))

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.send_problem("load-error", "could not be loaded", report)
        elif report.skipped:
            self.remark_once("skipped-file", report.nodeid)

    def pytest_deselected(self, items: Sequence[pytest.Item]) -> None:
        if items and not any(argument.startswith(SELECTING_FLAGS) for argument in self.arguments):
            self.remark_once("deselected", items[0].nodeid)

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self.unfinished += 1
        self.outcomes.setdefault(nodeid, "passed")
        self.channel.send("case", name=nodeid)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> Wrapper:
        outcome = self.config.hook.pytest_report_teststatus(report=report, config=self.config)[0]
        if report.failed and outcome in ("passed", ""):
            outcome = "failed"
        if outcome not in ("passed", ""):
            self.outcomes[report.nodeid] = outcome
            self.send_problem("failure", outcome, report)
        if self.is_counted and outcome in ("skipped", "xfailed", "xpassed"):
            self.remark_once("skipped", report.nodeid)
        yield

    def pytest_runtest_logfinish(self) -> None:
        self.unfinished -= 1
        self.finished += 1

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        # pytest interrupts itself after a collection error, and under --stepwise.
        if not (isinstance(excinfo.value, pytest.Session.Interrupted) and self.problems):
            self.stop("pytest.exit" if isinstance(excinfo.value, pytest.exit.Exception) else excinfo.typename)

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self.stop(excinfo.typename)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> Wrapper:
        yield
        may_stop_short = self.problems or self.only_lists or exitstatus == pytest.ExitCode.USAGE_ERROR
        if self.unfinished or (self.finished < session.testscollected and not may_stop_short):
            self.stop("some cases never finished")
        if self.writes_report:
            json_report.write(self.config, self.outcomes, int(session.exitstatus))
        self.complete(int(session.exitstatus), self.finished > 0 and canary.passes(session))


def pytest_addoption(pluginmanager: pytest.PytestPluginManager) -> None:
    """The earliest hook: pytest calls it as it registers this module."""
    reporter = Reporter(pluginmanager.get_plugin("pytestconfig"))
    pluginmanager.register(reporter)
    if plan := os.environ.pop("GRADUS_PLAN", None):
        pluginmanager.register(Details(reporter.channel, describe, plan))
