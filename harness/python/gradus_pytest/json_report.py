"""Stands in for pytest-json-report where that plugin is not installed."""

import collections
import json

import pytest

COUNTING_FLAG = "--json-report-file=/tmp/gradus-report.json"  # as in GR_PYTEST_FLAGS


def add_options(parser: pytest.Parser) -> None:
    group = parser.getgroup("json-report")
    group.addoption("--json-report", action="store_true")
    group.addoption("--json-report-file", default=".report.json")
    group.addoption("--json-report-summary", action="store_true")
    group.addoption("--json-report-omit", nargs="+")
    group.addoption("--json-report-indent", type=int)
    group.addoption("--json-report-verbosity", type=int)


def write(config: pytest.Config, outcomes: dict[str, str], status: int) -> None:
    """Writes the counts and outcomes, for a command that asks for the report to read it itself."""
    path = config.getoption("json_report_file")
    if not config.getoption("json_report") or path.lower() == "none":
        return
    report = {
        "exitcode": status,
        "summary": {**collections.Counter(outcomes.values()), "total": len(outcomes)},
        "tests": [{"nodeid": name, "outcome": outcome} for name, outcome in outcomes.items()],
    }
    target = config.invocation_params.dir / path
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(json.dumps(report), encoding="utf-8")
