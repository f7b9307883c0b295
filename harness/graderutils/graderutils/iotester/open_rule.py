"""`open()` during a run."""

import os
import sys
from collections.abc import Callable
from typing import Any

from graderutils import GraderOpenError
from graderutils.iotester import paths
from graderutils.iotester.baseline import Hook
from graderutils.iotester.created import CreatedFiles
from graderutils.iotester.import_rule import program_file
from graderutils.iotester.settings import Lists, permits

# Returns the bytes of a teacher's file that this process cannot see, or None.
Fetch = Callable[[str], bytes | None]


def refusal(action: str, path: str) -> GraderOpenError:
    return GraderOpenError(f"{action} the file '{os.path.basename(path)}' is not allowed in this exercise.")


class OpenRule(Hook):
    name = "open"

    def __init__(self, folder: str, lists: Lists, created: CreatedFiles, fetch: Fetch | None) -> None:
        self.folder = folder
        self.lists = lists
        self.created = created
        self.fetch = fetch

    def check_write(self, path: str) -> None:
        folder, name = os.path.split(path)
        if folder != self.folder or (os.path.lexists(path) and not self.created.holds(name)):
            raise refusal("Writing to", path)
        self.created.add({name})

    def exists(self, path: str) -> bool:
        return os.path.exists(path) or (self.fetch is not None and self.fetch(path) is not None)

    def path_to_read(self, path: str) -> str:
        folder, name = os.path.split(path)
        if folder == self.folder:
            places = (os.path.join(place, name) for place in (folder, paths.exercise_path, paths.generated_path))
            found = next(filter(self.exists, places), path)
            if found == path:
                return path
            path = found
        if not paths.is_beneath(path, paths.generated_path) and not permits(self.lists, name):
            raise refusal("Reading", path)
        return path

    def fetched(self, path: str) -> str | int:
        data = self.fetch(path) if self.fetch and not os.path.exists(path) else None
        if data is None:
            return path
        descriptor = os.memfd_create("fetched")
        os.pwrite(descriptor, data, 0)
        return descriptor

    def checked(self, file: Any, mode: str) -> Any:
        """Returns what to open in place of `file`."""
        is_write = not set(mode).isdisjoint("wax+")
        if isinstance(file, int):
            if is_write or not permits(self.lists, str(file)):
                raise refusal("Opening", str(file))
            return file
        if not os.fspath(file):
            return file
        path = os.path.realpath(os.fsdecode(file))
        if is_write:
            self.check_write(path)
            return file
        found = self.fetched(self.path_to_read(path))
        return file if found == path else found

    def __call__(self, file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
        if isinstance(mode, str) and program_file(sys._getframe(1)):
            file = self.checked(file, mode)
        return self.real(file, mode, *args, **kwargs)
