"""What tests may know of the process that runs the submission. graderutils.sealed does the work."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from graderutils import GraderImportError, GraderIOError, GraderOpenError, GraderUtilsError

__all__ = ["GraderConnClosedError", "GraderIOError", "GraderImportError", "GraderOpenError", "conn", "tmpdir"]

conn: Any = None  # in sealed mode, a sealed.tests.Connection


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
