"""MarkUs in 2018: drivers with their specs, and hooks."""

import json

import pytest

HEAD = """#!/usr/bin/env python3
import os, sys
from markus_python_tester import MarkusPythonTester
from markus_tester import MarkusTestSpecs
from markusapi import Markus
SPECS = MarkusTestSpecs()
"""
RUN = "MarkusPythonTester(specs=SPECS).run()\n"
POINTS = "SPECS['test_points'] = {'checks.py': {'test_right': 2, 'Checks': 3}}\n"
CHECKS = """import os, unittest, answer
class Checks(unittest.TestCase):
    def test_right(self):
        self.assertEqual(answer.VALUE, 1)
    def test_secrets_are_absent(self):
        self.assertFalse({'solution', 'specs.json'} & set(os.listdir()))
"""
LAB = {"specs.json": "\ufeff{}\r\n", "checks.py": CHECKS, "solution/answer.py": "VALUE = 1"}


def kept(gradus, name):
    return [path.read_text() for path in sorted((gradus.folder / "out").rglob(name))]


def test_a_driver_sets_points_and_may_upload_its_feedback(gradus):
    upload = """with open(SPECS['feedback_file']) as file:
    Markus(sys.argv[2], sys.argv[1]).upload_feedback_file(sys.argv[3], sys.argv[4], 'f', file.read())
"""
    driver = HEAD + POINTS + "SPECS['feedback_file'] = 'notes.txt'\n" + RUN + upload
    gradus.write("lab", {**LAB, "mark.py": driver.replace("\n", "\r\n")})
    gradus.write("ann", {"answer.py": "VALUE = 1"})
    gradus.write("bob", {"answer.py": "VALUE = 7", "specs_.json": "", "markus_tester.py": "1/0"})
    done = gradus.run("grade", "lab", "ann", "bob", "--format", "json", "--out", "out")
    results = map(json.loads, done.stdout.splitlines())
    assert [(result["score"], result["max_score"]) for result in results] == [(5, 5), (3, 5)]
    assert "warning" not in done.stderr
    ann, bob = kept(gradus, "*notes.txt")
    assert ann.count(": PASS") == 2 and ": FAIL" in bob and "7 != 1" in bob


def test_drivers_run_in_order_and_a_late_exception_is_harmless(gradus):
    late = HEAD + "SPECS['test_points'] = {'checks.py': {}}\n" + RUN + "os.path.isfile(SPECS['feedback_file'])\n"
    gradus.write("lab", {**LAB, "b.py": late, "a.py": HEAD + POINTS + RUN})
    done = gradus.run("grade", "lab", gradus.write("ann", {"answer.py": "VALUE = 1"}), "--format", "json")
    assert [row["score"] for row in json.loads(done.stdout)["tests"]] == [2, 3, 1, 1]
    assert "b.py:9: TypeError" in done.stderr


def test_the_setters_apply_in_order(gradus):
    specs = {"matrix": {"a": {"x": 1, "y": 1, "extra": {"k": 1}}, "b": {"y": 1}}}
    driver = HEAD + """SPECS['all_points'] = 2
SPECS['data_points'] = {'x': 3, 'z': 9}
SPECS['test_points'] = {'b': 4, 'c': 5}
SPECS['points'] = {'b': {'z': 6}, 'd': {'x': 7}}
sys.exit(str(SPECS['matrix']))
"""
    gradus.write("lab", {"specs.json": json.dumps(specs), "mark.py": driver})
    matrix = {"a": {"x": 3, "y": 2, "extra": {"k": 1}}, "b": {"y": 4, "z": 6}, "c": {"nodata": 5}, "d": {"x": 7}}
    assert str(matrix) in gradus.run("grade", "lab", gradus.write("ann", {"a": ""}), status=2).stderr


@pytest.mark.parametrize("body, words", [
    ("SPECS['a'] = SPECS['b']\n" + RUN, "mark.py:7: KeyError: 'b'"),
    ("if\n", "mark.py:7: SyntaxError"),
    (POINTS, "never calls a tester's run()"),
    (RUN, "names no test"),
    ("SPECS['test_points'] = {'checks.py': {'a': -1}}\n" + RUN, "nodata.a"),
    ("from markus_pyta_tester import *\nMarkusPyTATester(specs=SPECS).run()", "no 'pyta' tester"),
    ("class Mine(MarkusPythonTester): pass\nMine(SPECS).run()", "cannot change how one marks"),
])
def test_a_broken_driver_is_refused(gradus, body, words):
    gradus.write("lab", {**LAB, "mark.py": HEAD + body})
    assert words in gradus.run("grade", "lab", gradus.write("ann", {"a": ""}), status=2).stderr


def test_a_driver_is_sandboxed(gradus):
    outside = gradus.write("private", {"note": "x"}) / "note"
    gradus.write("lab", {**LAB, "mark.py": HEAD + f"open({str(outside)!r})\n" + POINTS + RUN})
    assert "FileNotFoundError" in gradus.run("grade", "lab", gradus.write("ann", {"a": ""}), status=2).stderr


HOOKS = """#!/usr/bin/env python3
def note(word):
    with open('trail', 'a') as file:
        print(word, file=file)
def before_all(**keywords):
    note('before_all ' + ' '.join(sorted(keywords)))
def before_each(**keywords):
    note('before_each')
def after_each(api, assignment_id, group_id, group_repo_name):
    note('after_each')
    api.upload_feedback_file(assignment_id, group_id, 'trail.txt', 'early')
    raise ValueError('no luck')
def after_all(api, assignment_id, group_id, **keywords):
    api.upload_feedback_file(assignment_id, group_id, '../trail.txt', open('trail').read())
"""
SCRIPT = """#!/usr/bin/env python3
import sys, markusapi
print('script', file=open('trail', 'a'), flush=True)
markusapi.Markus(sys.argv[2], sys.argv[1]).upload_feedback_file(1, 1, 'own.txt', b'from a script')
print('<test><name>t</name><marks_earned>1</marks_earned><marks_total>1</marks_total><status>pass</status></test>')
"""


def test_hooks_surround_scripts_and_cost_no_marks(gradus):
    result = gradus.grade({"hooks.py": HOOKS, "a.py": SCRIPT, "b.py": SCRIPT}, {"hooks.py": "1/0"}, "--out", "out")
    assert (result["score"], result["max_score"], len(result["tests"])) == (2, 2, 2)
    assert "ValueError" in json.dumps(result["notices"])
    assert kept(gradus, "*own.txt") == ["from a script"]
    assert kept(gradus, "*trail.txt") == [
        "before_all api assignment_id group_id group_repo_name\n" + "before_each\nscript\nafter_each\n" * 2]


def test_hooks_surround_a_driver(gradus):
    files = {**LAB, "hooks.py": HOOKS, "mark.py": HEAD + POINTS + RUN}
    assert gradus.grade(files, {"answer.py": "VALUE = 1"}, "--out", "out")["score"] == 5
    [trail] = kept(gradus, "*trail.txt")
    assert trail.splitlines()[1:] == ["before_each", "after_each"]
