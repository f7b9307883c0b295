#!/usr/bin/env python3
"""Print "PASSED FAILED" for Meson's testlog.json or pytest's JUnit XML. A skipped test is a failed one."""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

Verdicts = Iterator[tuple[str, bool]]


def meson_verdicts(report: Path) -> Verdicts:
    for line in report.read_text(encoding="utf-8").splitlines():
        program = json.loads(line)
        cases = re.findall(r"^(?:not )?ok \d+ .*", program["stdout"], re.MULTILINE)
        verdicts = [(case, case.startswith("ok") and not re.search(r"# (SKIP|TODO)", case)) for case in cases]
        yield from verdicts
        # A crash or a leak is in no case's line.
        if program["result"] != "OK" and all(passed for _, passed in verdicts):
            yield program["name"], False


def pytest_verdicts(report: Path) -> Verdicts:
    for case in ElementTree.parse(report).iter("testcase"):
        marks = [child.tag for child in case if child.tag in ("failure", "error", "skipped")]
        yield " ".join([f"{case.get('classname')}::{case.get('name')}", *marks]), not marks


def main() -> None:
    report = Path(sys.argv[1])
    verdicts = list(meson_verdicts(report) if report.suffix == ".json" else pytest_verdicts(report))
    failed = [name for name, passed in verdicts if not passed]
    for name in failed:
        print("did not pass:", name, file=sys.stderr)
    print(len(verdicts) - len(failed), len(failed))


if __name__ == "__main__":
    main()
