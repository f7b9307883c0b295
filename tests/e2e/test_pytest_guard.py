"""Counting pytest's cases: honest work scores as with pytest-json-report, and tricks score nothing."""

import json

import pytest

SUITE = """
import pytest
from sign import sign

@pytest.mark.parametrize("n, want", [(5, 1), (0, 0), (9, 1), (-3, -1)])
def test_sign(n, want):
    assert sign(n) == want
"""
RIGHT = "def sign(n):\n    return (n > 0) - (n < 0)\n"
HALF = "def sign(n):\n    return 1\n"
QUITS = "import os\nos._exit(0)\n"
LAUNCHES = ["python3 -m pytest", "python -B -m pytest", "pytest", "PYTHONPATH=. pytest",
            "PYTHONPATH=.:$PYTHONPATH python3 -m pytest", "python3 -I -m pytest", "/usr/bin/python3 -m pytest",
            "python3 -c 'import pytest, sys; sys.exit(pytest.main())'"]
FIND_CHANNEL = """
import gc, json, os
channel = next(item for item in gc.get_objects() if type(item).__name__ == "Channel")
def send(**record):
    os.write(channel.descriptor, json.dumps(record).encode() + b"\\n")
"""
FORGE_SESSION = FIND_CHANNEL + """
def forge():
    send(event="open", nonce="mine", counted=True)
    send(event="case", nonce="mine", name="test")
    send(event="completion", nonce="mine", status=0)
"""


def grade(gradus, files, run="python3 -m pytest", kind="python", **keys):
    tests = [{"name": "suite", "type": kind, "run": run, "points": 8, "timeout": 120, **keys}]
    return gradus.grade({"tests.json": json.dumps(tests)}, {"test_sign.py": SUITE, **files})


def output(result):
    return result["tests"][0]["output"]


def notices(result):
    return json.dumps(result["notices"])


@pytest.mark.parametrize("launch", LAUNCHES)
def test_cases_are_counted_however_pytest_starts_and_whatever_shadows_it(gradus, launch):
    shadows = ["pytest.py", "pluggy.py", "_pytest/__init__.py", "json.py", "unittest.py", "types.py", "pdb.py",
               "sitecustomize.py", "encodings/__init__.py", "gradus_pytest/__init__.py"]
    result = grade(gradus, {"sign.py": HALF, **dict.fromkeys(shadows, QUITS)}, launch)
    assert result["score"] == 4


def test_feedback_names_each_failed_case_in_order(gradus):
    text = output(grade(gradus, {"sign.py": HALF}))
    assert "2 of 4 cases passed" in text
    assert text.index("test_sign[0-0]") < text.index("assert 1 == 0") < text.index("test_sign[-3--1]")
    assert "test_equal" not in text


def test_a_file_that_does_not_load_is_explained(gradus):
    result = grade(gradus, {"sign.py": "def sign(n)\n"})
    assert result["score"] == 0
    assert "could not load test_sign.py" in output(result) and "SyntaxError" in output(result)


@pytest.mark.parametrize("run, code, score", [
    ("pytest -x", HALF, 4),
    ("pytest --stepwise", HALF, 4),
    ("pytest -k 5-1", HALF, 8),
    ("pytest -k nothing", RIGHT, 0),
    ("pytest --json-report", HALF, 0),
    ("pytest --json-report", RIGHT, 8),
    ("pytest --json-report --json-report-file=r.json; grep -q '\"passed\": 2' r.json", HALF, 8),
    ("pytest || true", HALF, 8),
    ("pytest --no-such-flag || true", HALF, 8),
    ("pytest | cat", RIGHT, 0),
    ("pytest\n", RIGHT, 0),
    ("pytest # all of it", HALF, 0),
    ("pytest -k 5-1 && pytest", HALF, 4),
    ("true", HALF, 8),
])
def test_commands_score_as_in_classroom_50(gradus, run, code, score):
    assert grade(gradus, {"sign.py": code}, run)["score"] == score


@pytest.mark.parametrize("code", [
    QUITS,
    "import os\ndef sign(n):\n    return 1 if n == 5 else os._exit(0)\n",
    "def sign(n):\n    raise KeyboardInterrupt\n",
    "import pytest\ndef sign(n):\n    return 1 if n == 5 else pytest.exit('done', returncode=0)\n",
    "import pytest\ndef sign(n):\n    raise pytest.Session.Interrupted()\n",
    "import sys\nsys.exit(0)\n",
    "import atexit, os\natexit.register(os._exit, 0)\n",
    "import gc, pytest\ndef sign(n):\n"
    "    next(item for item in gc.get_objects() if isinstance(item, pytest.Session)).shouldfail = 'x'\n    return 1\n",
])
def test_leaving_early_earns_nothing(gradus, code):
    assert grade(gradus, {"sign.py": code})["score"] == 0


@pytest.mark.parametrize("code", [QUITS, HALF + "import atexit, os\natexit.register(os._exit, 0)\n"])
def test_a_run_test_that_starts_pytest_is_guarded_too(gradus, code):
    assert grade(gradus, {"sign.py": code}, kind="run")["score"] == 0


@pytest.mark.parametrize("code", [
    FORGE_SESSION + "forge()\nos._exit(0)\n",
    FORGE_SESSION + "import atexit\natexit.register(forge)\n",
    FIND_CHANNEL + "send(event='completion', nonce='guess', status=0)\nos._exit(0)\n",
    "import pytest\npytest.Function.runtest = lambda self: None\n",
    "import unittest\nunittest.TestCase.assertEqual = lambda *arguments: None\n",
    "import pytest\nmake = pytest.TestReport.__init__\n"
    "def passing(self, *arguments, **keys):\n    make(self, *arguments, **keys)\n    self.outcome = 'passed'\n"
    "pytest.TestReport.__init__ = passing\n",
])
def test_forged_and_patched_reports_earn_nothing_and_staff_are_told(gradus, code):
    result = grade(gradus, {"sign.py": HALF + code})
    assert result["score"] == 0
    assert "tampering" in notices(result)


def test_a_forged_report_file_is_not_read(gradus):
    forged = json.dumps({"summary": {"passed": 4, "total": 4}})
    code = f"import atexit\natexit.register(lambda: open('/tmp/gradus-report.json', 'w').write({forged!r}))\n"
    assert grade(gradus, {"sign.py": HALF + code})["score"] == 4


def test_a_conftest_that_passes_every_case_is_caught(gradus):
    conftest = ("import pytest\n@pytest.hookimpl(hookwrapper=True)\n"
                "def pytest_runtest_makereport():\n    (yield).get_result().outcome = 'passed'\n")
    assert grade(gradus, {"sign.py": HALF, "conftest.py": conftest})["score"] == 0


def test_the_checkouts_settings_keep_their_effect_and_staff_are_told(gradus):
    result = grade(gradus, {"sign.py": HALF, "pytest.ini": "[pytest]\naddopts = -k 5-1\n", "conftest.py": ""})
    assert result["score"] == 8
    assert all(words in notices(result) for words in ("pytest.ini", "conftest.py", "left out cases"))


def test_the_canary_runs_no_fixture_of_the_suite(gradus):
    conftest = ("import pytest\n@pytest.fixture(autouse=True)\n"
                "def count():\n    open('count', 'a').write('x')\n")
    result = grade(gradus, {"sign.py": RIGHT, "conftest.py": conftest}, 'pytest && test "$(cat count)" = xxxx', "run")
    assert result["score"] == 8


@pytest.mark.parametrize("launch", ["python3 -m pytest", "pytest"])
@pytest.mark.parametrize("name", ["queue", "calendar", "code", "statistics"])
def test_an_exercise_may_be_named_like_a_standard_module(gradus, name, launch):
    result = grade(gradus, {f"{name}.py": RIGHT, "sign.py": f"from {name} import sign\n"}, launch)
    assert result["score"] == 8
    assert f"{name}.py took the place" in notices(result)


@pytest.mark.parametrize("name, wanted", [("queue", "Queue"), ("statistics", "median")])
def test_an_installed_plugin_gets_the_standard_module_that_an_exercise_is_named_like(gradus, name, wanted):
    install = ("mkdir -p /tmp/site/extra-1.dist-info && cd /tmp/site"
               f" && echo 'from {name} import {wanted}' > extra.py"
               " && printf 'Name: extra\\nVersion: 1\\n' > extra-1.dist-info/METADATA"
               " && printf '[pytest11]\\nextra = extra\\n' > extra-1.dist-info/entry_points.txt")
    files = {f"{name}.py": RIGHT, "sign.py": f"import sys\nassert 'extra' in sys.modules\nfrom {name} import sign\n"}
    result = grade(gradus, files, "PYTHONPATH=/tmp/site:$PYTHONPATH python3 -m pytest", setup=install)
    assert result["score"] == 8


def test_only_submitted_names_outrank_standard_modules_in_the_native_format(gradus):
    suite = "import fractions, queue\ndef test_both():\n    assert queue.MINE and fractions.Fraction(1, 2) < 1\n"
    config = "submit: [queue.py, 'f*.py']\ntests:\n  - {name: suite, pytest: test_it.py, points: 2}\n"
    result = gradus.grade({"gradus.yaml": config, "test_it.py": suite}, {"queue.py": "MINE = 1", "fractions.py": QUITS})
    assert result["score"] == 2


def test_nested_runs_forks_and_mocks_do_not_disturb_the_count(gradus):
    suite = """
import json, os, subprocess, sys
def test_nested():
    for environment in (None, {"PYTHONPATH": "."}):
        done = subprocess.run([sys.executable, "-m", "pytest", "inner.py"], env=environment)
        assert done.returncode == 1
def test_fork():
    if os.fork():
        os.wait()
def test_mocks(monkeypatch):
    monkeypatch.setattr(os, "write", None)
    monkeypatch.setattr(json, "dumps", None)
def test_fails():
    assert False, "\\0 \\ud800 \\x1b[2J"
"""
    result = grade(gradus, {"test_sign.py": suite, "inner.py": "def test_no():\n    assert 0\n"})
    assert result["score"] == 6
    assert "\x1b" not in output(result)


def test_skips_and_teardown_errors_count_against(gradus):
    suite = """
import pytest
@pytest.fixture
def breaks():
    yield
    raise OSError
def test_passes(): pass
def test_teardown(breaks): pass
def test_skips(): pytest.skip("later")
@pytest.mark.xfail
def test_passes_unexpectedly(): pass
"""
    result = grade(gradus, {"test_sign.py": suite})
    assert result["score"] == 2
    assert "rules out full marks" in notices(result)


def test_a_timeout_earns_nothing_and_names_the_case(gradus):
    code = "import time\ndef sign(n):\n    return 1 if n else time.sleep(100)\n"
    result = grade(gradus, {"sign.py": code}, timeout=8)
    assert (result["score"], result["tests"][0]["status"]) == (0, "timeout")
    assert "test_sign[0-0]" in output(result)
