"""Fixtures that drive the built program as a user would. GRADUS names the program under test."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
GRADUS = Path(os.environ.get("GRADUS", ROOT / "build" / "gradus")).resolve()


class Gradus:
    """Runs gradus in one test's own folder."""

    program = GRADUS

    def __init__(self, folder):
        self.folder = folder

    def write(self, name, files):
        """Makes a folder from {path: text or bytes}. Text that starts with #! becomes executable."""
        root = self.folder / name
        root.mkdir(parents=True, exist_ok=True)
        for path, content in files.items():
            data = content if isinstance(content, bytes) else content.encode()
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(data)
            if data.startswith(b"#!"):
                (root / path).chmod(0o755)
        return root

    def run(self, *arguments, status=0, stdin="", env=None, **options):
        """Asserts the exit status, unless that is None."""
        done = subprocess.run(
            [self.program, *map(str, arguments)], cwd=self.folder, input=stdin, capture_output=True,
            encoding="utf-8", env={**os.environ, **(env or {})}, timeout=600, **options)
        assert "Sanitizer" not in done.stderr and "runtime error:" not in done.stderr, done.stderr
        assert "CRITICAL **" not in done.stderr, done.stderr
        assert status is None or done.returncode == status, done.stdout + done.stderr
        return done

    def results(self, *arguments, **options):
        """The JSON results of `gradus grade ARGUMENTS`."""
        done = self.run("grade", *arguments, "--format", "json", **options)
        return [json.loads(line) for line in done.stdout.split("\n") if line]

    def grade(self, assignment, submission, *arguments, **options):
        """Writes both folders, each from {path: content}, and returns the one result."""
        folders = self.write("assignment", assignment), self.write("student", submission)
        [result] = self.results(*folders, *arguments, **options)
        return result


@pytest.fixture
def gradus(tmp_path):
    return Gradus(tmp_path)
