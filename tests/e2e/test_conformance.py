"""The cases under tests/conformance, whose scores come from the original tools."""

import os
import pwd
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

CASES = Path(__file__).resolve().parents[1] / "conformance"
FORMATS = ["classroom50", "graderutils", "gradescope", "markus", "pawtograder"]
USERS = ["current user"] + ([pytest.param("nobody", marks=pytest.mark.second_user)] if os.geteuid() == 0 else [])


def switch_to(name):
    if name == "current user":
        return {}
    account = pwd.getpwnam(name)
    return {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}


@pytest.mark.parametrize("user", USERS)
@pytest.mark.parametrize("format_name", FORMATS)
def test_every_case_scores_as_the_original(gradus, format_name, user):
    with tempfile.TemporaryDirectory(dir="/tmp") as scratch:
        copy = Path(scratch)
        shutil.copytree(CASES / format_name, copy / format_name, symlinks=True)
        shutil.copy(CASES / "run", copy)
        shutil.copy(gradus.program, copy / "gradus")
        subprocess.run(["chmod", "-R", "a+rX", copy], check=True)
        done = subprocess.run(
            [sys.executable, "run", format_name, "--gradus", copy / "gradus"], cwd=copy, capture_output=True,
            encoding="utf-8", env={**os.environ, "HOME": scratch, "TMPDIR": "/tmp"}, timeout=1800, **switch_to(user))

    assert done.returncode == 0, done.stdout + done.stderr
    assert re.fullmatch(r"[1-9]\d* passed, 0 failed\n", done.stdout)
