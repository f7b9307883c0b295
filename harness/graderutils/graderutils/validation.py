"""Runs gradus_validation in a worker, so that the tests find the modules that it imported."""

from importlib import import_module

import gradus_validation
from gradus_unittest import link, problems, timers
from gradus_validation.report import Record, Task

IMPORT_SECONDS = 60


class Validation:
    """Make it before the submission is on the import path. A later worker only imports the modules again."""

    def __init__(self, tasks: list[Task], is_repeat: bool) -> None:
        self.tasks, self.is_repeat = tasks, is_repeat
        self.missing: Record = {}
        self.failed = set() if is_repeat else gradus_validation.check_files(tasks, self.report)

    def finish(self) -> bool:
        return gradus_validation.check_imports(self.tasks, self.report, self.failed)

    def load(self, name: str) -> object:
        try:
            with timers.Limit(IMPORT_SECONDS):
                return import_module(name)
        except ModuleNotFoundError as error:
            if not f"{name}.".startswith(f"{error.name}."):  # the file itself is no library
                self.missing = {key: value for key, value in problems.describe(error).items() if key == "missing"}
            raise

    def report(self, index: int) -> Record:
        link.send("step", kind="validation", fields={"task": index})
        self.missing = {}
        record = gradus_validation.observe(self.tasks[index], self.load)
        if self.is_repeat:
            return {}
        link.send("validation", task=index, **record, **self.missing)
        return record
