"""The `unittest` key of gradus.yaml."""

import pytest

TESTS = '''import unittest
from stats import *
from helper import NUMBERS

class Mean(unittest.TestCase):
    def test_empty(self):
        self.assertEqual(mean([]), 0)

    def test_many(self):
        self.assertEqual(mean(NUMBERS), 2)

    @unittest.skip("later")
    def test_later(self):
        self.fail()
'''
ASSIGNMENT = {
    "gradus.yaml": "submit: [stats.py]\nlimits: {time: 1s}\n"
                   "tests: [{unittest: tests/test_stats.py, files: helper.py, points: 4}]\n",
    "tests/test_stats.py": TESTS, "helper.py": "NUMBERS = [1, 3]\n"}
MEAN = "def mean(xs):\n    if not xs:\n        %s\n    return sum(xs) / len(xs)\n"
SUBMISSIONS = {
    "right": (MEAN % "return 0", 4, ""),
    "wrong": (MEAN % "return 1", 2, "1 != 0"),
    "loops": (MEAN % "while True: pass", 2, "Timed out after 1 second"),
    "exits": (MEAN % "__import__('os')._exit(0)", 2, "exit status 0"),
    "skips": (MEAN % "raise __import__('unittest').SkipTest", 2, "cannot skip"),
    "own-test": (MEAN % "return 1" + "import unittest\nclass A(unittest.TestCase):\n    def test(self): pass\n", 2, ""),
    "broken": ("def mean(", 0, "SyntaxError"),
}


def test_scores_by_the_share_of_the_teachers_tests(gradus):
    folders = [gradus.write(name, {"stats.py": code}) for name, (code, _, _) in SUBMISSIONS.items()]
    results = {result["submission"]: result for result in gradus.results(gradus.write("lab", ASSIGNMENT), *folders)}
    for name, (_, score, words) in SUBMISSIONS.items():
        assert (results[name]["score"], results[name]["max_score"]) == (score, 4), results[name]
        assert words in str(results[name]["tests"])


@pytest.mark.parametrize("test, words", [
    ("unittest: absent.py", "absent.py"),
    ("unittest: notes.txt", "must be a .py file"),
    ("unittest: []", "at least one"),
    ("unittest: helper.py, run: ls", "cannot be used together"),
])
def test_wrong_use_is_refused(gradus, test, words):
    lab = gradus.write("lab", {"gradus.yaml": f"tests: [{{{test}}}]", "helper.py": "", "notes.txt": ""})
    assert words in gradus.run("grade", lab, gradus.write("student", {"a": ""}), status=2).stderr
