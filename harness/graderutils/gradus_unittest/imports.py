"""Whose file a name means. The submission comes first on the path, but hides neither the tests nor a library."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import FrameType, ModuleType

from gradus_unittest import link

# Standard modules whose names are likely for an exercise: a submission's only Python file may take one.
LIKELY_NAMES = frozenset((
    "array", "bisect", "calendar", "chunk", "cmd", "code", "crypt", "csv", "decimal", "email", "fractions", "grp",
    "heapq", "mailbox", "numbers", "platform", "profile", "queue", "sched", "secrets", "statistics", "string", "test",
    "this", "trace", "turtle", "wave"))


def is_beneath(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder}/")


def module_name(file: str) -> str:
    return file.partition("/")[0].removesuffix(".py")


def place_of(spec: ModuleSpec) -> str:
    return spec.origin or [*(spec.submodule_search_locations or ()), ""][0]


class Owners:
    """`protected` names modules that are the teacher's if the teacher has them. `expected` names files that a
    student is to submit; with `only_expected`, no other file hides one of the teacher's."""

    def __init__(self, submission: str, teacher: str, protected: Iterable[str], expected: Iterable[str],
                 only_expected: bool) -> None:
        self.submission, self.teacher = submission, teacher
        self.protected = {name.partition(".")[0] for name in protected}
        self.expected = set(map(module_name, expected))
        self.only_expected = only_expected
        self.test_files: set[str] = set()  # the teacher's wherever they lie, as a script may have made them
        self.borrowed: list[str] = []
        self.after_import: Callable[[], object] = tuple

    def owner(self, path: str) -> str:
        if path in self.test_files or is_beneath(path, self.teacher):
            return "teacher"
        return "student" if is_beneath(path, self.submission) else "library"

    def is_expected(self, name: str) -> bool:
        return name in self.expected or (not self.only_expected and os.path.isfile(f"{self.teacher}/{name}.py"))

    def may_hide(self, name: str, rival: ModuleSpec) -> bool:
        if is_beneath(place_of(rival), self.teacher):
            if rival.origin is None:  # a mere folder
                return name in self.expected or name not in self.protected
            return name not in self.protected and (name in self.expected or not self.only_expected)
        return rival.origin is None or self.may_hide_library(name)

    def may_hide_library(self, name: str) -> bool:
        if self.is_expected(name):
            return True
        return name in LIKELY_NAMES and [
            file for file in os.listdir(self.submission) if file.endswith(".py") and not file.endswith("_nomain.py")
        ] == [f"{name}.py"]

    def is_asked_by_student(self) -> bool:
        frame: FrameType | None = sys._getframe(2)
        while frame and "importlib" in frame.f_code.co_filename:
            frame = frame.f_back
        return frame is not None and self.owner(frame.f_code.co_filename) == "student"

    def find_spec(self, name: str, path: Sequence[str] | None = None,
                  target: ModuleType | None = None) -> ModuleSpec | None:
        """Follows sys.path, which tests may change, and steps in only where that leads to a submitted file."""
        spec = PathFinder.find_spec(name, path, target)
        if spec is None or not is_beneath(place_of(spec), self.submission):
            return spec
        if path is None:
            others = [entry for entry in sys.path if not is_beneath(os.path.abspath(entry), self.submission)]
            rival = PathFinder.find_spec(name, others)
            if rival and not self.may_hide(name, rival):
                if is_beneath(place_of(rival), self.teacher) or not self.is_asked_by_student():
                    if spec.origin:
                        link.send("remark", kind="outranked", subject=os.path.relpath(spec.origin, self.submission))
                    return rival
                self.borrowed.append(name)
        if type(spec.loader) is SourceFileLoader and spec.origin:
            spec.loader = SubmissionLoader(name, spec.origin)
        return spec


class SubmissionLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        first = len(owners.borrowed)
        try:
            super().exec_module(module)
        finally:
            # A student's helper that is named like a library serves the student's files only.
            for name in owners.borrowed[first:]:
                sys.modules.pop(name, None)
            del owners.borrowed[first:]
            owners.after_import()


owners: Owners


def install(chosen: Owners, more_folders: Iterable[str]) -> None:
    global owners
    owners = chosen
    for name in LIKELY_NAMES & sys.modules.keys():  # the harness keeps the one that it has imported
        if chosen.may_hide_library(name) and os.path.isfile(f"{chosen.submission}/{name}.py"):
            del sys.modules[name]
    sys.path[:0] = dict.fromkeys([chosen.submission, chosen.teacher, *more_folders])
    sys.meta_path.insert(sys.meta_path.index(PathFinder), chosen)
