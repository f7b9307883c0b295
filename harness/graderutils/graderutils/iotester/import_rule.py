"""`import` during a run."""

import os
import sys
from collections.abc import Sequence
from types import FrameType, ModuleType
from typing import Any

from graderutils import GraderImportError
from graderutils.iotester import paths
from graderutils.iotester.baseline import Hook
from graderutils.iotester.settings import Lists, permits

ALWAYS_ALLOWED = ("unicodedata", "_io")


def program_file(frame: FrameType) -> str | None:
    """The submitted or model file that a frame belongs to, if any. Code given to exec() has only its globals."""
    for path in (frame.f_code.co_filename, frame.f_globals.get("__file__")):
        if paths.is_beneath(path, paths.student_path, paths.model_path):
            return str(path)
    return None


class LentModules:
    """The model's modules that both sides use, executed anew at each import."""

    def __init__(self) -> None:
        self.sources: dict[str, bytes] = {}
        self.loading: dict[str, ModuleType] = {}

    def load(self, name: str) -> ModuleType:
        if name in self.loading:  # a circular import
            return self.loading[name]
        module = ModuleType(name)
        module.__file__ = os.path.join(paths.model_path, f"{name}.py")
        hidden = sys.modules.get(name)
        sys.modules[name] = self.loading[name] = module
        try:
            exec(compile(self.sources[name], module.__file__, "exec", dont_inherit=True), vars(module))
        finally:
            del self.loading[name]
            sys.modules.pop(name, None)
            if hidden is not None:
                sys.modules[name] = hidden
        return module


class ImportRule(Hook):
    name = "__import__"

    def __init__(self, folder: str, lists: Lists, lent: LentModules) -> None:
        self.folder = folder
        self.lists = lists
        self.lent = lent

    def allows(self, name: str, importer: str) -> bool:
        if name in ("graderutils", "gradus_unittest"):
            return False
        return name in ALWAYS_ALLOWED or permits(self.lists, name) or any(
            os.path.isfile(os.path.join(folder, f"{name}.py")) for folder in (self.folder, os.path.dirname(importer)))

    def __call__(self, name: str, globals: Any = None, locals: Any = None, fromlist: Sequence[str] | None = (),
                 level: int = 0) -> Any:
        if level == 0 and name in self.lent.sources:
            return self.lent.load(name)
        caller = sys._getframe(1)
        # A library written in C has no frame of its own: so datetime.strptime imports _strptime.
        is_from_c = fromlist == [] and globals is locals is caller.f_globals
        importer = None if level or is_from_c else program_file(caller)
        top_name = name.partition(".")[0]
        if importer and not self.allows(top_name, importer):
            raise GraderImportError(f"Importing the module '{top_name}' is not allowed in this exercise.")
        return self.real(name, globals, locals, fromlist, level)
