"""Runs the tasks that src/runners/validation/validation.h describes, and reports what it saw.

Each task gives one record: {"event": "validation", "task": its index}, with any of
    findings, omitted   a list of {file, line, text, message}, and how many more there were
    problem             why the check could not be made
    content             in base64, for the kinds that gradus judges itself
    lacks_library       html5lib is not installed

Every file is read and reported before the first import, so submitted code cannot undo a check.
"""

import importlib
from collections.abc import Callable, Sequence

from .report import Finding, Loader, Record, Task, describe, files_of, read_bytes, read_text

MAX_FINDINGS = 50
SIGNATURE_BYTES = 16


def findings_in(task: Task, file: str, load: Loader) -> list[Finding]:
    if task["kind"] == "import":
        from .loading import check_import
        return check_import(task, file, load)
    if task["kind"] == "html":
        from .markup import check_html
        return check_html(read_text(file))
    from .nodes import check_source
    return check_source(task, file, read_text(file))


def snapshot(task: Task) -> Record:
    from binascii import b2a_base64
    content = read_bytes(task["file"], None if task["kind"].endswith("_text") else SIGNATURE_BYTES)
    return {"content": b2a_base64(content, newline=False).decode()}


def observe(task: Task, load: Loader) -> Record:
    if "broken" in task:
        return {"problem": task["broken"]}
    file = task.get("file", "")
    found = []
    try:
        if task["kind"] in ("forbid_text", "only_text", "labview", "xlsm", "image"):
            return snapshot(task)
        for file in files_of(task):
            found += [(file, finding) for finding in findings_in(task, file, load)]
    except BaseException as error:
        if task["kind"] == "html" and isinstance(error, ImportError):
            return {"lacks_library": True}
        return {"problem": describe(error, file, shows_frames=task["kind"] == "import")}
    return {"findings": [finding.record(file) for file, finding in found[:MAX_FINDINGS]],
            "omitted": len(found[MAX_FINDINGS:])}


def has_failed(record: Record) -> bool:
    return any(record.get(key) for key in ("findings", "problem", "lacks_library"))


def run(tasks: Sequence[Task], send: Callable[[Record], object], load: Loader = importlib.import_module) -> bool:
    """Call it in the submission's folder before any submitted code runs. False means that no test need run.

    `load` imports a module by name; the caller times it. After True, gradus may still find a text or a signature
    wrong, and then drops the tests' results.
    """
    def report(index: int) -> bool:
        record = observe(tasks[index], load)
        send({"event": "validation", "task": index, **record})
        return not has_failed(record)

    passed = {}
    for index, task in enumerate(tasks):
        if task["kind"] != "import":
            passed[index] = report(index)
            if not passed[index] and task["stops"]:
                break
    for index, task in enumerate(tasks):
        if task["kind"] == "import":
            passed[index] = report(index)
        if not passed[index] and task["stops"]:
            break
    return all(passed.values())
