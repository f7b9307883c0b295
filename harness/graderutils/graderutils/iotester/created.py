"""The files that runs made in one side's folder."""

import os
from collections.abc import Callable
from contextlib import suppress
from io import FileIO

from graderutils.iotester import paths


class CreatedFiles:
    """The names are kept on disk too. Else a file left by a run that killed its process would pass for a submitted
    one, which later tests may not write to."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.journal = "/tmp/.iotester" + folder.replace("/", "-")  # sealed mode's TMPDIR is emptied by a crash
        self.tell: Callable[[tuple[str, ...]], None] | None = None
        self.names: set[str] = set()
        self.before: set[str] | None = None
        with suppress(OSError), FileIO(self.journal) as journal:
            self.names = set(os.fsdecode(journal.readall()).split("/")) & paths.names_in(folder)

    def add(self, names: set[str]) -> None:
        if names - self.names:
            self.names |= names
            if self.tell:
                self.tell(tuple(names))
            with suppress(OSError), FileIO(self.journal, "w") as journal:
                journal.write(os.fsencode("/".join(self.names)))

    def holds(self, name: str) -> bool:
        return name in self.names or (self.before is not None and name not in self.before)

    def watch(self) -> set[str] | None:
        """Notes what is there, since not every file is made by open(). Give the result to `stop_watching`."""
        outer, self.before = self.before, paths.names_in(self.folder)
        return outer

    def stop_watching(self, outer: set[str] | None) -> None:
        self.add(set(filter(self.holds, paths.names_in(self.folder))) - {"__pycache__"})
        self.before = outer

    def delete(self) -> None:
        for name in self.names:
            path = os.path.join(self.folder, name)
            if os.path.isdir(path) and not os.path.islink(path):
                import shutil

                shutil.rmtree(path, ignore_errors=True)
            with suppress(OSError):
                os.unlink(path)
        self.names = set()
        with suppress(OSError):
            os.unlink(self.journal)
