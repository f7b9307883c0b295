"""MarkUs's python tester, under today's settings and the 2018 drivers."""

import json

import pytest

ANSWER = "def double(n):\n    return 2 * n\n"


def settings(*scripts, **keys):
    group = {"script_files": list(scripts), "category": ["instructor"], "extra_info": {"name": "Group"}, **keys}
    return {"test_settings.json": json.dumps({"testers": [{"tester_type": "py", "test_data": [group]}]})}


def marks(result):
    return [(test["name"], test["status"], test["score"], test["max_score"]) for test in result["tests"]]


def grade_all(gradus, assignment, submissions):
    folders = [gradus.write(name, files) for name, files in submissions.items()]
    return {result["submission"]: result for result in gradus.results(gradus.write("lab", assignment), *folders)}


def test_pytest_names_outcomes_and_skips(gradus):
    result = gradus.grade({**settings("t/check.py", "broken.py"), "broken.py": "import absent\n", "t/check.py": '''
import unittest, pytest
from answer import *

@pytest.fixture
def bad_end():
    yield
    assert False

@pytest.fixture
def given_up():
    give_up()

class TestA:
    @pytest.mark.parametrize("n", ["a::b.c"])
    def test_p(self, n):
        "Doubles"

def test_teardown(bad_end): pass
@pytest.mark.skipif(True, reason="")
def test_marked(): pass
def test_skips_inside(): pytest.skip()
def test_skipped_by_student(given_up): pass
@pytest.mark.xfail
def test_xfail(): assert False
def test_xfail_by_student(): expect_failure()

class Old(unittest.TestCase):
    @unittest.skip("")
    def test_marked(self): pass
'''}, {"answer.py": "import pytest\ndef give_up(): pytest.skip()\ndef expect_failure(): pytest.xfail()\n"
                    "def test_mine(): pass\n"})
    assert marks(result) == [
        ("[t/check.py] TestA.test_p[a::b.c] (Doubles)", "pass", 1, 1),
        ("[t/check.py] test_teardown", "fail", 0, 1),
        ("[t/check.py] test_skips_inside", "fail", 0, 1),
        ("[t/check.py] test_skipped_by_student", "fail", 0, 1),
        ("[t/check.py] test_xfail", "pass", 1, 1),
        ("[t/check.py] test_xfail_by_student", "fail", 0, 1),
        ("[broken.py]", "fail", 0, 1)]


def test_markers(gradus):
    assignment = {**settings("check.py"), "pytest.ini": "[pytest]\naddopts = --strict-markers\npython_functions = t_\n",
                  "check.py": '''
import pytest
from pytest import mark

@mark.markus_marks_total(3)
@mark.markus_message("Well done")
@mark.markus_tag(" neat ")
@mark.markus_overall_comments("One")
def t_total(): pass

@mark.markus_marks_earned(2.5)
@mark.markus_tag(name="neat")
@mark.markus_annotation(filename="answer.py", content="Here", line_start=1, line_end=1, column_start=0, column_end=3)
def t_bonus(): assert False

@mark.markus_marks_earned(-1)
@mark.markus_overall_comments(comment="Two")
def t_nothing(request):
    request.node.add_marker(mark.markus_extra_marks(2, "Early"))

@mark.markus_marks_earned(1)
def t_given_up(): pytest.skip()
'''}
    result = gradus.grade(assignment, {"answer.py": ANSWER})
    assert [row[1:] for row in marks(result)] == [("pass", 3, 3), ("pass", 2.5, 1), ("fail", 0, 1), ("fail", 0, 1)]
    assert "Well done" in str(result["tests"][0])
    [group] = json.loads(gradus.run("grade", "assignment", "student", "--format", "markus-json").stdout)["test_groups"]
    assert group["tags"] == [{"name": "neat"}]
    assert group["overall_comment"] == "One\n\nTwo"
    assert group["extra_marks"] == [{"mark": 2, "description": "Early", "unit": "points"}]
    assert [(note["content"], note["column_end"]) for note in group["annotations"]] == [("Here", 3)]


UNIT = '''import statistics, unittest
import answer, helper

class B(unittest.TestCase):
    def test_subtests(self):
        for n in (0, 1):
            with self.subTest(n=n):
                self.assertEqual(answer.double(n), statistics.mean([helper.twice(n)]))

class A(unittest.TestCase):
    def test_zero(self):
        """Nothing"""
        self.assertEqual(answer.double(0), 0)

    @unittest.skip("")
    def test_later(self): pass
'''
UNIT_FILES = {"check.py": UNIT, "helper.py": "def twice(n): return n + n\n"}
ZERO = "def double(n): return 0\n"
HANGS = "import time\ndef double(n):\n    time.sleep(600 * n)\n    return 0\n"


def test_unittest(gradus):
    assignment = {**settings("first.py", "check.py", tester="unittest"), **UNIT_FILES, "first.py": "import absent\n"}
    assert marks(gradus.grade(assignment, {"answer.py": ZERO})) == [
        ("[first.py]", "fail", 0, 1), ("[check.py] A.test_zero (Nothing)", "pass", 1, 1),
        ("[check.py] B.test_subtests", "fail", 0, 1)]


@pytest.mark.parametrize("tester", ["pytest", "unittest"])
def test_submitted_files_cannot_stand_in(gradus, tester):
    check = "import statistics, unittest, answer, helper\nclass A(unittest.TestCase):\n    def test(self):\n" \
            "        self.assertEqual(answer.double(1), statistics.mean([helper.twice(1)]))\n"
    results = grade_all(gradus, {**settings("check.py", tester=tester), **UNIT_FILES, "check.py": check}, {
        "honest": {"answer.py": ANSWER, "pytest.ini": "[pytest]\naddopts = -k nothing\n", "pytest.py": "1/0",
                   "unittest.py": "1/0", "conftest.py": "1/0"},
        "wrong": {"answer.py": ZERO, "statistics.py": "def mean(xs): return 0\n",
                  "helper/__init__.py": "def twice(n): return 0\n"},
        "exits": {"answer.py": "raise SystemExit(0)\n"},
        "skips": {"answer.py": "import unittest\nraise unittest.SkipTest\n"}})
    assert {name: (result["score"], result["max_score"]) for name, result in results.items()} == {
        "honest": (1, 1), "wrong": (0, 1), "exits": (0, 1), "skips": (0, 1)}


@pytest.mark.parametrize("tester", ["pytest", "unittest"])
def test_a_timeout_keeps_what_finished(gradus, tester):
    check = "import unittest, answer\nclass A(unittest.TestCase):\n" \
            "    def test_a(self): answer.double(0)\n    def test_b(self): answer.double(1)\n"
    result = gradus.grade({**settings("check.py", tester=tester, timeout=3), "check.py": check}, {"answer.py": HANGS})
    assert marks(result) == [("[check.py] A.test_a", "pass", 1, 1)]
    assert result["incomplete"]


def driver(module, name, *lines):
    return {"specs.json": "{}", "run.py": "\n".join([
        "#!/usr/bin/env python3", f"from {module} import {name}", "from markus_tester import MarkusTestSpecs",
        "specs = MarkusTestSpecs()", *lines, f"{name}(specs=specs).run()", ""])}


def test_pam_has_points_by_test_or_class_and_a_limit_for_each_test(gradus):
    script = driver("markus_pam_tester", "MarkusPAMTester", "specs['test_timeout'] = 1",
                    "specs['test_points'] = {'check.py': {'A': 2, 'B': 3, 'test_subtests': 5}}")
    assert marks(gradus.grade({**script, **UNIT_FILES}, {"answer.py": HANGS})) == [
        ("A.test_zero (Nothing)", "pass", 2, 2), ("B.test_subtests", "fail", 0, 5)]


def test_global_timeout_ends_the_run(gradus):
    script = driver("markus_pam_tester", "MarkusPAMTester", "specs['global_timeout'] = 2",
                    "specs['test_points'] = {'check.py': {}}")
    result = gradus.grade({**script, **UNIT_FILES}, {"answer.py": HANGS})
    assert (marks(result), result["incomplete"]) == ([("A.test_zero (Nothing)", "pass", 1, 1)], True)


@pytest.mark.parametrize("setting, name", [
    ("specs['tester'] = 'unittest'", "check.A.test_zero"), ("specs['test_timeout'] = 20", "check.A.test_zero"),
    ("specs['tester'] = 'pytest'", "check.py::A::test_zero"), ("pass", "check.py::A::test_zero"),
])
def test_the_later_2018_tester(gradus, setting, name):
    script = driver("markus_python_tester", "MarkusPythonTester", setting,
                    "specs['test_points'] = {'check.py': {'test_zero': 2.5}}")
    result = gradus.grade({**script, **UNIT_FILES}, {"answer.py": ANSWER})
    assert (f"{name} (Nothing)", "pass", 2.5, 2.5) in marks(result)
    assert result["score"] == 3.5
