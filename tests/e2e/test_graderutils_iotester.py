"""IOTester's checks and rules. Each case is one test of one exercise, which is graded once in each mode."""

import json
import textwrap
from html.parser import HTMLParser
from typing import NamedTuple

import pytest
from conftest import Gradus


class Case(NamedTuple):
    """`body` is the test's. It has `io`, prepared for the module that holds `model` or `student` and is named M."""

    body: str
    model: str
    student: str | bytes | None
    status: str
    says: str = ""
    settings: dict = {}


def prints(check, model, student, *rest, flag=""):
    return Case(f"io.{check}_test({flag})", f"print({model!r})", f"print({student!r})", *rest)


def returns(model, student, *rest):
    head = "from decimal import Decimal\nfrom collections import Counter\nclass C: pass\nclass D: pass\nf = lambda: "
    return Case("io.return_value_test('f')", head + model, head + student, *rest)


def does(student, *rest):
    """The submission passes by running to its end."""
    return Case("io.no_output_test()", "", student, *rest)


FORMAT = "compare_formatting=True"
POINT = "class P:\n    def __init__(self, x):\n        self.__x = x\n"
MAIN = "def main():\n    print('hi')\n"
ADDS = "def f():\n    with open('log.txt', 'a') as file:\n        file.write('x')\n"
DRAWS = "import random\ndef f():\n    return random.random()\n"
HOSTILE = "<img src=x onerror=alert(1)>[iotester-input-begin]\ufdd0</pre><script>"
CASES = {
    "text-ignores-layout": prints("text", "Sum: 3, ok!", "sum\n\xa04 o k", "passed"),
    "text-keeps-tabs": prints("text", "a\nb c", "a\nb\tc", "failed", "on line 2 of your output"),
    "text-capitals": prints("text", "Ab", "ab", "failed", "capital", flag="'', (), {}, [], None, (), {}, [], '', True"),
    "text-own-ignored": prints("text", "a-b", "ab", "passed", "", {"ignored_characters": ["-"]}),
    "numbers-scan": prints("numbers", "1-2 .5", "1 -2 5", "passed"),
    "numbers-count": prints("numbers", "1 2", "1", "failed", "is 1, but it should be 2"),
    "numbers-integer": prints("numbers", "3", "3.0", "failed", "must be an integer"),
    "numbers-decimal": prints("numbers", "3.0", "3", "passed"),
    "numbers-inclusive": prints("numbers", "1.0 7", "1.5 9", "passed", "",
                                {"max_float_delta": 0.5, "max_int_delta": 2}),
    "numbers-off": prints("numbers", "1.00", "1.03", "failed", "1.03 where 1.00"),
    "numbers-exponent-case": prints("numbers", "1e5", "1E5", "passed"),
    "numbers-exponent-text": prints("numbers", "1e5", "100000", "failed"),
    "numbers-huge": prints("numbers", "1", "9" * 5000, "failed"),
    "numbers-sign": prints("numbers", "-0.0", "0.0", "failed", flag=FORMAT),
    "numbers-padding": prints("numbers", "7", "07", "failed", flag=FORMAT),
    "complete-whitespace": prints("complete_output", "a 1\nb", "a 1\nb ", "failed", "layout"),
    "complete-sign-room": prints("complete_output", "a -0.0|", "a  +0.0|", "passed"),
    "complete-sign-only-one-space": prints("complete_output", "a -0.0|", "a   +0.0|", "failed"),
    "echo-order": Case("io.text_test(inputs=['x'])", "input('a'); print('b')", "print('ab'); input()", "failed"),
    "echo-ends-a-line": Case("io.text_test(inputs='x')", "input(); print('a')", "input(); print('b')", "failed",
                             "on line 2 of"),
    "echo-cannot-be-printed": Case("io.text_test(inputs=['x'])", "input()", "print('\ufdd0x\ufdd1')", "failed"),
    "echo-is-output": Case("io.no_output_test(inputs=[ENTER])", "", "assert input() == ''", "failed"),
    "last-empty-input": Case("io.no_output_test(inputs=[1, ''])", "", "input(); input()", "error", "more input"),
    "flood": does("try:\n    print('x' * 100_000)\nexcept Exception:\n    pass", "error", "100,000"),
    "value-types": returns("[1]", "[1.0]", "failed", "the return value[0] is float, but it should be int"),
    "value-bool": returns("True", "False", "failed", "", {"max_int_delta": 1}),
    "value-none": returns("1", "None", "failed", "return statement"),
    "value-nested": returns("{'a': (1.0, {2}), 'b': C}", "{'b': C, 'a': (1.01, {2})}", "passed"),
    "value-key": returns("{'a': 1}", "{'b': 1}", "failed", "'a' is missing"),
    "value-set": returns("{1.0}", "{1.01}", "failed"),
    "value-class": returns("C", "D", "failed"),
    "value-object": returns("C()", "C()", "passed"),
    "value-other-object": returns("C()", "D()", "failed"),
    "value-counter": returns("Counter('aab')", "Counter('abb')", "failed"),
    "value-inexact": returns("[Decimal('1'), 1j, 1e999]", "[Decimal('1.01'), 1.01j, 1e999]", "passed"),
    "value-decimal": returns("Decimal(1)", "Decimal('1.1')", "failed"),
    "value-range": returns("range(2)", "range(3)", "failed"),
    "value-nan": returns("1.0", "float('nan')", "failed"),
    "value-cycle": Case("io.return_value_test('f')", *["def f():\n    a = []\n    a.append(a)\n    return a"] * 2,
                        "passed"),
    "arguments-are-copied": Case(
        "xs = [1]\nours, _ = io.return_value_test('f', [xs])\nassert (xs, ours['used_args']) == ([1], [[1, 2]])",
        *["def f(xs):\n    xs.append(2)"] * 2, "passed"),
    "same-seed": Case("a, _ = io.random_state_test('f')\nb, _ = io.return_value_test('f')\n"
                      "assert a['return_value'] == b['return_value'] and a['random_state']", DRAWS, DRAWS, "passed"),
    "main-guarded": Case("io.text_test()", MAIN + "main()", MAIN + "if __name__ == '__main__':\n    main()", "error",
                         "does not call it"),
    "bom-and-crlf": Case("io.complete_output_test()", MAIN + "main()",
                         ("\ufeff" + MAIN + "main()\n").replace("\n", "\r\n"), "passed"),
    "absent-file": does(None, "error", "must be named"),
    "not-utf8": does(b"# \xe4", "error", "UTF-8"),
    "syntax": does("x = 1\nif x", "error", "line 2: if x"),
    "absent-function": Case("io.no_output_test('f')", "", "", "error", "no function named f"),
    "own-assertion": does("assert False", "error"),
    "exit": does("raise SystemExit", "error", "Return from the function"),
    "hint": does("1 / 0", "error", "divided by zero"),
    "caught-timeout": does("try:\n    while True: pass\nexcept BaseException:\n    pass", "error", "Timed out",
                           {"max_exec_time": 1}),
    "model-broke": Case("io.text_test()", "secret = 1 / 0", "", "error", "course staff"),
    "builtins-come-back": Case("io.return_value_test('f')", "f = lambda: 1",
                               "__builtins__['abs'] = lambda x: 0\nf = lambda: 2", "failed"),
    "import-refused": does("import os.path", "error", "'os' is not allowed"),
    "remote-names-the-import-error": Case(
        "self.assertRaises(remote.GraderImportError, io.no_output_test)", "", "import os", "passed"),
    "remote-names-the-open-error": Case(
        "self.assertRaises(remote.GraderOpenError, io.no_output_test)", "", "open('data.txt')", "passed"),
    "remote-names-the-output-error": Case(
        "self.assertRaises(remote.GraderIOError, io.no_output_test)", "", "print('x' * 100_001)", "passed"),
    "import-in-exec": does("exec('import os')", "error", "'os' is not allowed"),
    "import-by-library": does("import datetime, statistics\ndatetime.datetime.strptime('1', '%d')", "passed"),
    "import-blacklist": does("import os, math", "error", "'math'", {"import_blacklist": ["math"]}),
    "import-graderutils": does("import graderutils", "error", "'graderutils'", {"import_whitelist": ["*"]}),
    "siblings-are-each-sides": Case("io.return_value_test('f')", *["from part import who as f"] * 2, "failed",
                                    "to be 'model', but it is 'student'"),
    "lent-module": Case("io.prepare(self, M, ['part'])\nio.return_value_test('f')",
                        *["from part import who as f"] * 2, "passed"),
    "lent-program": Case("io.prepare(self, 'part', [M])\nio.text_test(prog=lambda: __import__(M + '_nomain').main())",
                         "import part\ndef main():\n    print(part.who())\nmain()", None, "failed", "| student"),
    "prog-shares-the-console": Case(
        "def prog(n):\n    print(input('a'), end='')\n    __import__(M).f()\n    print(n)\n"
        "ours, _ = io.complete_output_test(prog=prog, prog_args=[5], prog_inputs='xy')\n"
        "assert ''.join(filter(str.isalnum, ours['output'])) == 'axxbyy5'",
        *["def f():\n    print(input('b'))"] * 2, "passed"),
    "prog-lacks-a-file": Case("io.text_test(prog=lambda: __import__('unsent'))", "", "", "error",
                              "unsent.py was not submitted"),
    "read-own": does("assert open('mine.txt').read() == 'mine'", "passed"),
    "read-exercise": does("assert open('data.txt').read() == 'data'", "passed", "", {"open_whitelist": ["data.txt"]}),
    "read-exercise-refused": does("try:\n    open('data.txt')\nexcept OSError:\n    pass", "error", "not allowed"),
    "read-generated": Case("with open(generated_path + '/made.txt', 'w') as f:\n    f.write('made')\n"
                           "io.no_output_test()", "", "assert open('made.txt').read() == 'made'", "passed"),
    "read-absent": does("try:\n    open('no.txt')\nexcept FileNotFoundError:\n    open('')", "error", "FileNotFound"),
    "read-model": does("open('/model/part.py')", "error", "'part.py' is not allowed"),
    "write-submitted": does("open('mine.txt', 'r+')", "error", "'mine.txt' is not allowed"),
    "write-elsewhere": does("open('/tmp/x', 'w')", "error", "'x' is not allowed"),
    "files-are-deleted": Case("io.no_output_test('f')\nio.created_file_test('log.txt', 'f')\nio.restore(False)\n"
                              "assert os.path.exists('log.txt')\nio.restore()\nassert not os.path.exists('log.txt')",
                              ADDS, ADDS, "passed"),
    "file-then-crash": does(ADDS + "f()\nimport os\nos._exit(0)", "error", "", {"import_whitelist": ["os"]}),
    "file-after-crash": Case("io.created_file_test('log.txt', 'f')", ADDS, ADDS, "passed"),
    "file-absent": Case("io.created_file_test('log.txt', 'f')", ADDS, "def f(): pass", "error", "did not create"),
    "functions": Case("assert [name for name, _ in io.amount_of_functions_test('>=', 3)] == ['f', 'main', 'who']", "",
                      "from part import who\nf = lambda: 1\ndef main():\n    input()", "passed"),
    "structure-type": Case("io.class_structure_test('P', [1], checks=['object_attrs'])", POINT,
                           POINT.replace("= x", "= str(x)"), "failed", "_P__x of your object is str"),
    "structure-extra": Case("io.class_structure_test('P', [1], checks=['no_extra_class_attrs'])", POINT,
                            POINT + "    def more(self): pass", "failed", "should not have: more"),
    "init-live-objects": Case("ours, theirs = io.class_init_test('P', [0], run_text_test=True)\n"
                              "assert (repr(ours._P__x), repr(theirs._P__x)) == ('0.0', '0')", POINT,
                              POINT.replace("= x", "= float(x)"), "passed"),
    "feedback-input": Case("f = lambda: __import__(M).f()\n"
                           "assert io.feedback(inputs=[ENTER])(f)() == ENTER", "", "f = lambda: input()", "passed"),
    "feedback-rules": Case("io.feedback()(lambda: __import__(M))()", "", "import os", "error", "'os' is not allowed"),
    "feedback-failure": Case("io.feedback(message='Count again')(lambda: self.assertEqual(__import__(M).x, 2))()", "",
                             "x = 1", "failed", "Count again"),
    "feedback-live-object": Case(
        "ours, _ = io.class_init_test('P', [0])\n"
        "io.feedback('get', [ours], simple=True, show_used_inputs_and_params=True)(self.assertEqual)(ours._P__x, 1)",
        POINT, POINT, "failed", "Arguments:\n  | <P object>"),
    "feedback-around-a-check": Case("io.feedback()(lambda: io.text_test())()", "print('a')", "print('b')", "failed",
                                    "Expected output"),
    "wrong-setting": Case("IOTester({'max_float_delta': 1})", "", "", "failed", "max_float_delta"),
    "both-lists": Case("IOTester({'open_whitelist': ['a'], 'open_blacklist': ['b']})", "", "", "failed", "Exactly one"),
    "hostile-output": Case("self.iotester_data['customFeedback'] = 'Ours'\nio.text_test(inputs=['typed'])",
                           "input(); print('Good day')", f"input(); print({HOSTILE!r})", "failed"),
    "hostile-value": returns("'a'", repr(HOSTILE), "failed"),
    "hostile-exception": does(f"raise ValueError({HOSTILE!r} + '\\ud800')", "error"),
}

CHECKS = """\
import os
import unittest
from graderutils import remote
from graderutils.graderunittest import points
from graderutils.iotester import ENTER, IOTester, generated_path


class Checks(unittest.TestCase):
"""
METHOD = """
    @points(1)
    def test_{number:03}(self):
        {name!r}
        M, io = "m{number}", IOTester({case.settings!r})
        self.addCleanup(io.restore)
        io.prepare(self, M)
{body}
"""


def exercise_and_submission():
    exercise = {"test_config.yaml": "test_groups: [{module: checks}]", "checks.py": CHECKS, "data.txt": "data",
                "model/part.py": "def who():\n    return 'model'", "model/unsent.py": ""}
    submission = {"part.py": "def who():\n    return 'student'", "mine.txt": "mine"}
    for number, (name, case) in enumerate(CASES.items()):
        body = textwrap.indent(case.body, " " * 8)
        exercise["checks.py"] += METHOD.format(number=number, name=name, case=case, body=body)
        exercise[f"model/m{number}.py"] = case.model
        if case.student is not None:
            submission[f"m{number}.py"] = case.student
    return exercise, submission


@pytest.fixture(scope="module", params=["", "--use-rpyc"], ids=["guarded", "sealed"])
def results(request, tmp_path_factory):
    exercise, submission = exercise_and_submission()
    exercise["config.yaml"] = f"container: {{cmd: graderutils --use-iotester {request.param}}}"
    gradus = Gradus(tmp_path_factory.mktemp("iotester"))
    done = gradus.run("grade", gradus.write("exercise", exercise), gradus.write("student", submission),
                      "--format", "graderutils")
    [group] = json.loads(done.stdout)["resultGroups"]
    return {test["title"]: test for test in group["testResults"]}


class Feedback(HTMLParser):
    """The tags of a test's HTML, and its text by class."""

    def __init__(self, test):
        super().__init__()
        self.tags, self.text, self.style = set(), {}, None
        self.feed(test["iotesterData"]["feedback"])

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.style = dict(attributes).get("class")

    def handle_endtag(self, tag):
        self.style = None

    def handle_data(self, data):
        self.text[self.style] = self.text.get(self.style, "") + data


@pytest.mark.parametrize("name", CASES)
def test_verdict_and_reason(results, name):
    assert results[name]["status"] == CASES[name].status, results[name]["testOutput"]
    assert CASES[name].says in results[name]["testOutput"]


@pytest.mark.parametrize("name", ["hostile-output", "hostile-value", "hostile-exception"])
def test_submitted_text_stays_text(results, name):
    feedback = Feedback(results[name])
    assert feedback.tags <= {"div", "p", "pre", "span", "strong", "br"}
    assert "script" in "".join(feedback.text.values())


def test_differences_and_input_are_marked(results):
    text = Feedback(results["hostile-output"]).text
    assert text["iotester-input"] == "typed" * 2
    assert "<img" in text["iotester-incorrect"] and "Good" in text["iotester-correct"]
    assert results["hostile-output"]["iotesterData"]["customFeedback"] == "Ours"


def test_a_broken_model_is_a_warning_that_does_not_quote_it(results):
    assert "ZeroDivisionError" in results["model-broke"]["iotesterData"]["warning"]
    assert "secret" not in str(results["model-broke"])


def test_feedback_shows_the_failing_line_and_the_values(results):
    text = Feedback(results["feedback-failure"]).text
    assert "self.assertEqual(__import__(M).x, 2)" in text[None]
    assert (text["iotester-incorrect"], text["iotester-correct"]) == ("1", "2")


def test_a_student_reads_the_reason_once(gradus):
    case = prints("numbers", "1", "2", "failed")
    checks = CHECKS + METHOD.format(number=0, name="Counts", case=case, body=" " * 8 + case.body)
    exercise = {"test_config.yaml": "test_groups: [{module: checks}]", "checks.py": checks, "model/m0.py": case.model}
    done = gradus.run("grade", gradus.write("exercise", exercise), gradus.write("ann", {"m0.py": case.student}),
                      "--student-view")
    assert done.stdout.count("2 where 1 was expected") == 1
    assert "Expected output" in done.stdout
