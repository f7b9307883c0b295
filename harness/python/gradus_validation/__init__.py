"""Runs the tasks that src/runners/validation/validation.h describes, and reports what it saw.

Each task gives one record: {"event": "validation", "task": its index}, with any of
    findings, omitted   a list of {file, line, text, message}, and how many more there were
    problem             why the check could not be made
    content             in base64, for the kinds that gradus judges itself
    lacks_library       html5lib is not installed

A caller goes through `check_files` and only then `check_imports`, so submitted code cannot undo a check.
"""

from collections.abc import Callable, Sequence

from .report import Finding, Loader, Record, Task, describe, files_of, read_bytes, read_text

MAX_FINDINGS = 50
SIGNATURE_BYTES = 16

# Observes the task with that index, sends its record, and returns it.
Reporter = Callable[[int], Record]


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
    """The record, without `event` and `task`. `load` imports a module by name."""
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


def check_files(tasks: Sequence[Task], report: Reporter) -> set[int]:
    """Runs the tasks that execute nothing, and returns those that failed."""
    failed = set()
    for index, task in enumerate(tasks):
        if task["kind"] != "import" and has_failed(report(index)):
            failed.add(index)
            if task["stops"]:
                break
    return failed


def check_imports(tasks: Sequence[Task], report: Reporter, failed: set[int]) -> bool:
    """Whether tests should run. gradus may yet find a text or a signature wrong, and then drops their results."""
    for index, task in enumerate(tasks):
        if task["kind"] == "import" and has_failed(report(index)):
            failed.add(index)
        if index in failed and task["stops"]:
            break
    return not failed
