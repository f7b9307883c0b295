#!/usr/bin/env python3
"""Check that includes point one way: check-includes.py [ROOT]"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A folder of src/ may include itself and the folders of later rows.
ROWS = [
    ["cli"],
    ["web", "bridges"],
    ["course", "http"],
    ["queue", "analysis", "export"],
    ["engine", "report", "environment"],
    ["formats"],
    ["runners", "intake", "roster"],
    ["scoring", "sandbox"],
    ["model"],
    ["base"],
]
ROW_OF = {folder: number for number, row in enumerate(ROWS) for folder in row}
INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)')


def objection(folder: str, header: str) -> str | None:
    """Why a file in `folder` may not include `header`."""
    target = header.split("/")[0]
    if ".." in header.split("/"):
        return "write the path from src/, with no '..'"
    if folder == "box":
        return None if target == "box" or "/" not in header else "box/ stands alone"
    if target == "box":
        return None if (folder, header) == ("sandbox", "box/wire.h") else "only sandbox/ may include box/wire.h"
    if target not in ROW_OF:
        return 'write the path from src/, as in "base/error.h"'
    if target != folder and ROW_OF[target] <= ROW_OF[folder]:
        return f"{target}/ is not below {folder}/"
    return None


def faults(root: Path) -> Iterator[str]:
    for path in sorted([*root.glob("src/**/*.[ch]"), *root.glob("box/**/*.[ch]")]):
        name = path.relative_to(root)
        folder = "box" if name.parts[0] == "box" else name.parts[1]
        if folder != "box" and folder not in ROW_OF:
            yield f"{name}: its folder has no row in scripts/check-includes.py"
            continue
        for number, line in enumerate(path.read_text(encoding="utf-8").split("\n"), 1):
            match = INCLUDE.match(line)
            ours = match and (match[1] == '"' or match[2].split("/")[0] in [*ROW_OF, "box", "src"])
            if match and ours and (reason := objection(folder, match[2])):
                yield f"{name}:{number}: includes {match[2]}: {reason}"


def main() -> int:
    found = list(faults(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[1]))
    for fault in found:
        print(fault)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
