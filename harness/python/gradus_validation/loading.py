"""The one check that runs submitted code."""

from .report import Finding, Loader, Task


def has(value: object, dotted: str) -> bool:
    for name in dotted.split("."):
        value = getattr(value, name, None)
        if value is None:
            return False
    return True


def check_import(task: Task, file: str, load: Loader) -> list[Finding]:
    module = load(file.split(".py")[0].replace("/", "."))
    return [Finding(0, "", f"{name} is not defined" + (f": {message}" if message else ""))
            for name, message in task.get("attrs", {}).items() if not has(module, name)]
