"""Validation tasks in the graderutils command, beyond the conformance cases."""

import json

CHECKS = """import os, unittest
from graderutils.graderunittest import points
import answer

class T(unittest.TestCase):
    @points(1)
    def test_a(self):
        answer.act()

    @points(2)
    def test_b(self):
        self.assertEqual(os.environ["LOADS"], "x")
"""
ANSWER = "import os\nos.environ['LOADS'] = os.environ.get('LOADS', '') + 'x'\ndef act(): pass\n"
IMPORT = {"type": "python_import", "file": "answer.py"}


def grade_all(gradus, tasks, submissions, teacher=None):
    config = {"test_groups": [{"module": "checks"}], "validation": {"display_name": "Rules", "tasks": tasks}}
    folder = gradus.write("lab", {"test_config.yaml": json.dumps(config), "checks.py": CHECKS, **(teacher or {})})
    for name, files in submissions.items():
        gradus.write(f"class/{name}", files)
    return {result["submission"]: result for result in gradus.results(folder, "--class", gradus.folder / "class")}


def test_imports_are_shared_and_undo_nothing(gradus):
    dumps = {"List(elts=[], ctx=Load())": "old dump", "Dict()": "new dump", "Constant(value='(a)')": "wrong"}
    tasks = [IMPORT, {"type": "python_blacklist", "file": "answer.py", "node_dumps": dumps},
             {"type": "plain_text_blacklist", "file": "answer.py", "strings": {"secret": "a bad word"}}]
    wipe = "open('answer.py', 'w').close()\n"
    endings = {"good": "'(a=[])'", "dies": "def act(): os._exit(3)", "old": wipe + "[]", "new": "{}",
               "text": wipe + "# secret", "quits": "raise SystemExit", "ends": "os._exit(7)"}
    results = grade_all(gradus, tasks, {name: {"answer.py": ANSWER + text} for name, text in endings.items()})
    assert {name: result["score"] for name, result in results.items()} == {
        **dict.fromkeys(endings, 0), "good": 3, "dies": 2}
    for name, words in {"old": "answer.py:5: old dump", "new": "answer.py:4: new dump", "ends": "status 7",
                        "text": "answer.py:5: a bad word", "quits": "SystemExit"}.items():
        assert words in json.dumps(results[name]), results[name]
    assert [(note["file"], note["line"]) for note in results["old"]["annotations"]] == [("answer.py", 5)]


def test_tasks_see_what_a_launch_script_made(gradus):
    teacher = {"config.yaml": "container: {mount: ., cmd: /exercise/run.sh}",
               "run.sh": "#!/bin/sh\nmv upload.txt answer.py\ngraderutils\n"}
    tasks = [{"type": "plain_text_blacklist", "file": "answer.py", "strings": {"secret": "a bad word"}}, IMPORT]
    results = grade_all(gradus, tasks, {"good": {"upload.txt": ANSWER}, "bad": {"upload.txt": ANSWER + "# secret"}},
                        teacher)
    assert (results["good"]["score"], results["bad"]["score"]) == (3, 0)
    assert "a bad word" in json.dumps(results["bad"])
