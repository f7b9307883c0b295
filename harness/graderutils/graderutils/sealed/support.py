"""Which of the teacher's modules the submission may import. Its process has no Python file of the teacher's."""

import os
import re
from importlib.machinery import all_suffixes

from gradus_unittest import link
from gradus_unittest.imports import Owners, module_name

ANSWER_NAME = re.compile(r"(?:^|[/_])(?:model|solutions?|reference)(?:[/_]|\.py$)", re.IGNORECASE)
TEST_SOURCE = re.compile(rb"^[ \t]*(?:from|import)\b.*\b(?:unittest|graderutils|hypothesis|pytest)\b", re.MULTILINE)


def read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


class Support:
    """Make it before any submitted code has run, as that could delete a file to get at the teacher's of its name."""

    def __init__(self, owners: Owners, groups: list[str]) -> None:
        self.folder = owners.teacher
        self.tests = {f"{group.replace('.', '/')}{end}" for group in groups for end in (".py", "/__init__.py")}
        self.replaced = {module_name(name) for name in os.listdir(owners.submission)
                         if name.endswith(tuple(all_suffixes()))
                         and (not owners.only_expected or module_name(name) in owners.expected)}
        self._remove_copies(owners.submission)

    def _remove_copies(self, workspace: str) -> None:
        """A script may have copied the whole exercise to where the submission can read it."""
        for name in ("model.py", *self.tests):
            copy, original = f"{workspace}/{name}", f"{self.folder}/{name}"
            if os.path.isfile(copy) and os.path.isfile(original) and read(copy) == read(original):
                os.unlink(copy)

    def is_given(self, path: object) -> bool:
        if not isinstance(path, str) or not path.startswith(f"{self.folder}/") or not path.endswith(".py"):
            return False
        name = os.path.relpath(os.path.realpath(path), os.path.realpath(self.folder))
        if name.startswith("../") or name in self.tests or module_name(name) in self.replaced:
            return False
        return not ANSWER_NAME.search(name) and os.path.isfile(path) and not TEST_SOURCE.search(read(path))

    def source(self, module: str) -> tuple[str, bytes] | None:
        """The file's path and content; for a mere folder, its path."""
        if not all(part.isidentifier() for part in module.split(".")):
            return None
        stem = f"{self.folder}/{module.replace('.', '/')}"
        for path in filter(os.path.isfile, (f"{stem}/__init__.py", f"{stem}.py")):
            if self.is_given(path):
                return path, read(path)
            link.remark_once("withheld", os.path.relpath(path, self.folder))
            return None
        return (stem, b"") if os.path.isdir(stem) else None
