"""What tests may know of the process that runs the submission. graderutils.sealed does the work."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from graderutils import GraderUtilsError

conn: Any = None  # in sealed mode, a sealed.tests.Connection


class GraderImportError(GraderUtilsError):
    """A program imported what the exercise forbids."""


class GraderOpenError(GraderUtilsError):
    """A program opened what the exercise forbids."""


class GraderIOError(GraderUtilsError):
    """A program wrote too much."""


class GraderConnClosedError(GraderUtilsError):
    """Never raised: when the submission's process ends, its test ends with it."""


@contextmanager
def tmpdir() -> Iterator[str]:
    """Works in a temporary copy of the working directory."""
    import shutil
    import tempfile

    before = os.getcwd()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        shutil.copytree(before, folder, symlinks=True, dirs_exist_ok=True)
        os.chdir(folder)
        try:
            yield folder
        finally:
            os.chdir(before)
