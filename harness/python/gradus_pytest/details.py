"""Reports each case in full, when GRADUS_PLAN asks: src/runners/python.h lists the fields of a `detail`."""

# The hook markers of pluggy 1.0 have no types.
# mypy: allow-untyped-decorators

from __future__ import annotations

import inspect
import json
import math
import numbers
import traceback
from collections.abc import Callable, Generator
from typing import Any

import pytest

from gradus_pytest import imports
from gradus_pytest.channel import Channel, clean

Describer = Callable[[Any], str]


def as_data(value: object) -> object:
    """A marker's argument as JSON has it."""
    if isinstance(value, dict):
        return {clean(str(key)): as_data(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [as_data(item) for item in value]
    if isinstance(value, numbers.Number) and not isinstance(value, complex):
        number = float(value)  # type: ignore[arg-type]
        if math.isfinite(number) and abs(number) < 1e15:
            return int(number) if number.is_integer() else number
    return None if value is None else clean(str(value))


class Details:
    def __init__(self, channel: Channel, describe: Describer, plan: str) -> None:
        self.channel, self.describe = channel, describe
        fields = json.loads(plan)
        self.markers: list[str] = fields["markers"]
        self.teachers = set(fields["teacher_files"])
        self.left_out: set[str] = set()
        self.result: dict[str, Any] = {}

    def is_students(self, path: object) -> bool:
        relative = imports.in_workspace(str(path)) if str(path).endswith(".py") else None
        return relative is not None and relative not in self.teachers

    def came_from_student(self, call: pytest.CallInfo[None]) -> bool:
        frames = traceback.walk_tb(call.excinfo.tb) if call.excinfo else ()
        return any(self.is_students(frame.f_code.co_filename) for frame, _ in frames)

    def pytest_configure(self, config: pytest.Config) -> None:
        for name in self.markers:
            config.addinivalue_line("markers", name)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        is_students_skip = isinstance(report.longrepr, tuple) and self.is_students(report.longrepr[0])
        if report.failed or is_students_skip:
            self.channel.send("detail", id=report.nodeid, file=report.nodeid.partition("::")[0], status="error",
                              output=self.describe(report))

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        for item in session.items:
            function, owner = getattr(item, "obj", None), getattr(item, "cls", None)
            code = getattr(inspect.unwrap(function), "__code__", None) if function else None
            if code and self.is_students(code.co_filename):  # as `from answer import *` brings in
                continue
            if any(getattr(marked, "__unittest_skip__", False) for marked in (function, owner)):
                self.left_out.add(item.nodeid)
            file, *classes = item.nodeid.removesuffix(f"::{item.name}").split("::")
            doc = function.__doc__ if function else None
            self.channel.send("detail", id=item.nodeid, file=file, method=item.name,
                              doc=doc if isinstance(doc, str) else "", **{"class": ".".join(classes)})

    def judge(self, item: pytest.Item, call: pytest.CallInfo[None], report: pytest.TestReport) -> dict[str, object]:
        if report.failed:
            return {"status": "fail", "output": self.describe(report)}
        if not report.skipped:
            return {}
        if item.nodeid in self.left_out:
            return {"status": "skipped"}
        if not self.came_from_student(call):
            if report.when == "setup":
                return {"status": "skipped"}
            if hasattr(report, "wasxfail") or report.when == "teardown":
                return {}
        return {"status": "fail", "gave_up": True,
                "output": f"{self.describe(report)}\nA test that is given up part-way earns nothing."}

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if report.when == "setup":
            self.result = {"status": "pass", "time_ms": 0}
        self.result["time_ms"] += round(report.duration * 1000)
        if self.result["status"] == "pass":
            self.result.update(self.judge(item, call, report))
        if report.when == "teardown":
            markers = [{"name": marker.name, "args": as_data(marker.args), "kwargs": as_data(marker.kwargs)}
                       for marker in item.iter_markers() if marker.name in self.markers]
            self.channel.send("detail", id=item.nodeid, markers=markers, **self.result)
