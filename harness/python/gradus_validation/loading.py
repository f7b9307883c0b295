"""The one check that runs submitted code."""

from .report import Finding, Loader, Task, missing


def has(value: object, dotted: str) -> bool:
    for name in dotted.split("."):
        value = getattr(value, name, None)
        if value is None:
            return False
    return True


def check_import(task: Task, file: str, load: Loader) -> list[Finding]:
    name = file.split(".py")[0].replace("/", ".")
    try:
        module = load(name)
    except ModuleNotFoundError as error:
        if f"{name}.".startswith(f"{error.name}."):
            raise missing(file) from None
        raise
    return [Finding(0, "", f"{dotted} is not defined" + (f": {message}" if message else ""))
            for dotted, message in task.get("attrs", {}).items() if not has(module, dotted)]
