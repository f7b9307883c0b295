"""Sealed mode gives honest work the same results as one shared process, and keeps the teacher's files from it."""

import json
import textwrap
from pathlib import Path

import pytest

CASES = Path(__file__).parents[1] / "conformance" / "graderutils"
GRADED = sorted(path.parent.name for path in CASES.glob("*/submissions")
                if "rejected" not in json.loads((path.parent / "expected.json").read_text()))

CONFIG = "test_groups: [{module: checks}]"
HEADER = """\
import collections, copy, datetime, decimal, importlib, importlib.util, inspect, io, json, os, random, sys
import tempfile, types, unittest
from unittest import mock
from graderutils import remote
from graderutils.graderunittest import points, result_or_timeout, timeout
import work
"""


def module_of(tests, before=""):
    methods = "".join(f'@points(1)\ndef test_{number:02}(self):\n    "{name}"\n'
                      f'{textwrap.indent(textwrap.dedent(body), "    ")}\n'
                      for number, (name, body) in enumerate(tests.items()))
    return f"{HEADER}{before}\nclass Checks(unittest.TestCase):\n{textwrap.indent(methods, '    ')}"


def grade(gradus, tests, work, *flags, before="", files=None):
    exercise = {"test_config.yaml": CONFIG, "checks.py": module_of(tests, before), **(files or {})}
    return gradus.grade(exercise, {"work.py": work}, *flags)


def failures(result):
    return {test["name"]: test["name"] + ": " + test["output"] for test in result["tests"] if test["status"] != "pass"}


@pytest.mark.parametrize("case", GRADED)
def test_conformance_case_scores_the_same(gradus, case):
    expected = json.loads((CASES / case / "expected.json").read_text())["submissions"]
    names = sorted(expected)
    results = gradus.results(CASES / case / "assignment", *(CASES / case / "submissions" / name for name in names),
                             "--sealed")
    assert len(results) == len(names)
    for name, result in zip(names, results):
        want = expected[name]
        assert result["score"] == want["score"], (name, failures(result))
        assert result["max_score"] == want.get("max_score", result["max_score"]), name
        if "tests" in want:
            assert sorted((test["name"], test["score"]) for test in result["tests"]) == sorted(
                (test["name"], test["score"]) for test in want["tests"]), name
        for words in want.get("mentions", []):
            assert json.dumps(words)[1:-1] in json.dumps(result), name


SHAPES = """\
import dataclasses, enum
class Colour(enum.Enum):
    RED = 1
class Refused(Exception):
    pass
@dataclasses.dataclass
class Point:
    x: int
class Shape:
    def twice(self):
        return 2 * self.area()
def fetch():
    return "real"
"""

HONEST = """\
import collections, dataclasses, enum, os, random, sys, threading, time
import shapes
from random import randint
LIMIT = 3
Pair = collections.namedtuple("Pair", "a b")
class Suit(enum.Enum):
    CLUBS = 1
    HEARTS = 2
class Empty(LookupError):
    def __init__(self, size):
        super().__init__(f"size {size}")
        self.size = size
@dataclasses.dataclass(frozen=True, order=True)
class Card:
    rank: int
class Stack:
    "A pile."
    def __init__(self, *items):
        self.items = list(items)
        self.__hidden = 5
    def __len__(self): return len(self.items)
    def __getitem__(self, index): return self.items[index]
    def __add__(self, other): return Stack(*self, *other)
    def __enter__(self): return self
    def __exit__(self, *error): self.items.clear()
    def push(self, item): self.items.append(item)
    @property
    def top(self):
        if not self.items:
            raise Empty(0)
        return self.items[-1]
class Square(shapes.Shape):
    def area(self): return 4
class Bag(dict):
    pass
def same(value): return value
def call(function, *arguments): return function(*arguments)
def run(text, **names): return eval(text, globals(), names)
def grow(rows, table, members):
    rows[0].append(1)
    table["k"] = rows
    members.add(2)
def squares():
    sent = yield 1
    yield sent * sent
def greet():
    print("Hello,", input("Name? "))
def throw(error): raise error
def forever(n): return forever(n + 1)
def in_thread(function):
    thread = threading.Thread(target=function)
    thread.start()
    thread.join()
"""

SAME_IN_BOTH_MODES = {
    "copies": """
        for value in (None, True, 7 ** 9000, -0.0, 1e999, "\\ud800\\0é", b"\\xff", 1j, (1, (2,)), frozenset("a"),
                      range(3), decimal.Decimal("1.10"), datetime.datetime(2020, 1, 2, tzinfo=datetime.UTC), ...):
            self.assertTrue(work.same(value) == value)
            self.assertIs(type(work.same(value)), type(value))""",
    "real containers": """
        got = work.run("{'a': [1, {2}], 'b': collections.Counter('aa')}")
        self.assertEqual(repr(got), "{'a': [1, {2}], 'b': Counter({'a': 2})}")
        self.assertIs(type(got["a"]), list)
        self.assertEqual(json.dumps(work.run("[Pair(1, 2), Bag(a=1)]")), '[[1, 2], {"a": 1}]')""",
    "changed arguments": """
        rows, table, members = [[]], {}, {1}
        work.grow(rows, table, members)
        self.assertEqual((rows, members), ([[1]], {1, 2}))
        self.assertIs(table["k"], rows)
        rows.append(rows)
        self.assertIs(work.same(rows), rows)""",
    "live attributes": """
        stack = work.Stack()
        stack.items.append(1)
        items = stack.items
        stack.push(2)
        self.assertEqual(items, [1, 2])
        self.assertEqual(vars(stack), {"items": [1, 2], "_Stack__hidden": 5})""",
    "classes": """
        stack = work.Stack(1) + work.Stack(2)
        self.assertIs(type(stack), work.Stack)
        self.assertEqual((repr(type(stack)), work.Stack.__doc__), ("<class 'work.Stack'>", "A pile."))
        self.assertEqual((list(stack), len(stack), 2 in stack, callable(stack)), ([1, 2], 2, True, False))
        twin = copy.deepcopy(stack)
        with stack:
            pass
        self.assertEqual((bool(stack), twin.top), (False, 2))""",
    "hashing and order": """
        self.assertEqual(work.run("{Card(1), Card(2)}"), {work.Card(2), work.Card(1)})
        self.assertEqual(work.run("t[Card(1)]", t={work.Card(1): [5]}), [5])
        self.assertEqual(min(work.Card(2), work.Card(1)).rank, 1)
        self.assertEqual([suit.name for suit in work.Suit], ["CLUBS", "HEARTS"])
        self.assertIs(work.Suit(2), work.Suit["HEARTS"])""",
    "a subclass in the tests": """
        class Loud(work.Stack):
            def push(self, item):
                super().push(item.upper())
        loud = Loud()
        work.run("s.push('a')", s=loud)
        self.assertEqual(loud.items, ["A"])
        self.assertIsInstance(loud, work.Stack)""",
    "callbacks and generators": """
        self.assertEqual(work.call(lambda n: work.same(n) + 1, 1), 2)
        self.assertEqual(work.call(sum, (n for n in range(4))), 6)
        generator = work.squares()
        self.assertIsInstance(generator, types.GeneratorType)
        self.assertEqual((next(generator), generator.send(3), list(generator)), (1, 9, []))
        seen = []
        work.in_thread(lambda: seen.append(1))
        self.assertEqual(seen, [1])""",
    "objects of the tests": """
        class Node:
            def __init__(self, after): self._after = after
        node = Node(Node(None))
        self.assertIs(work.run("n._after", n=node), node._after)
        work.run("setattr(n, 'seen', 1)", n=node)
        self.assertEqual((node.seen, work.run("f.read()", f=io.StringIO("x"))), (1, "x"))""",
    "exceptions": """
        with self.assertRaisesRegex(work.Empty, "size 0") as caught:
            work.Stack().top
        self.assertIsInstance(caught.exception, LookupError)
        self.assertEqual(caught.exception.size, 0)
        with self.assertRaisesRegex(FileNotFoundError, "No such file or directory: 'absent'"):
            work.run("open('absent')")
        self.assertRaises(ZeroDivisionError, work.call, lambda: 1 / 0)
        self.assertRaises(SystemExit, work.run, "sys.exit(2)")
        self.assertRaises(RecursionError, work.forever, 0)""",
    "support modules": """
        self.assertEqual(work.run("shapes.Point(1)"), shapes.Point(1))
        self.assertTrue(work.run("isinstance(p, shapes.Point)", p=shapes.Point(1)))
        self.assertIs(work.run("shapes.Colour.RED"), shapes.Colour.RED)
        self.assertIsInstance(work.Square(), shapes.Shape)
        self.assertEqual(work.Square().twice(), 8)
        self.assertRaises(shapes.Refused, work.run, "throw(shapes.Refused())")""",
    "streams": """
        with mock.patch("sys.stdout", io.StringIO()) as out, mock.patch("sys.stdin", io.StringIO("Bo")):
            work.greet()
        self.assertEqual(out.getvalue(), "Name? Hello, Bo\\n")
        with mock.patch("builtins.input", side_effect=["Al"]), mock.patch("builtins.print") as shown:
            work.greet()
        shown.assert_called_once_with("Hello,", "Al")
        self.assertRaises(EOFError, work.greet)""",
    "patches": """
        with mock.patch("work.LIMIT", 9), mock.patch("work.randint", return_value=4), \\
                mock.patch("random.random", return_value=0.5), mock.patch("shapes.fetch", lambda: "fake"), \\
                mock.patch.object(work.Stack, "push", lambda self, item: item), mock.patch.dict(os.environ, A="b"):
            self.assertEqual(work.run("LIMIT, randint(), random.random(), shapes.fetch(), Stack().push(1)"),
                             (9, 4, 0.5, "fake", 1))
            self.assertEqual(work.run("os.environ['A']"), "b")
        self.assertEqual(work.run("LIMIT, shapes.fetch(), os.getenv('A')"), (3, "real", None))
        with mock.patch("builtins.open", mock.mock_open(read_data="x")):
            self.assertEqual(work.run("open('f').__enter__().read()"), "x")""",
    "random state": """
        random.seed(1)
        wanted = random.random(), random.random()
        random.seed(1)
        self.assertEqual((work.run("random.random()"), random.random()), wanted)""",
    "files": """
        with remote.tmpdir():
            work.run("open('inner', 'w').close()")
            self.assertTrue(os.path.exists("inner"))
        self.assertFalse(os.path.exists("inner"))
        with open("given", "w") as file:
            file.write("1")
        work.run("print(open('given').read(), open('/exercise/data.txt').read(), file=open('made', 'w'), flush=True)")
        self.assertEqual(open("made").read(), "1 2\\n")""",
    "inspection and loading": """
        self.assertEqual(str(inspect.signature(work.call)), "(function, *arguments)")
        self.assertIn("return value", inspect.getsource(work.same))
        spec = importlib.util.spec_from_file_location("again", "work.py")
        again = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(again)
        self.assertEqual(again.run("os.getpid()"), work.run("os.getpid()"))
        work.LIMIT = 0
        self.assertEqual(importlib.reload(work).LIMIT, 3)""",
    "many objects": """
        self.assertEqual(sum(work.Card(n).rank for n in range(1200)), 719400)""",
    "an expected timeout": """
        stack = work.Stack(1)
        self.assertEqual(result_or_timeout(work.run, ["time.sleep(60)"], timeout=1), (1, None))
        self.assertEqual(stack.top, 1)""",
}


@pytest.mark.parametrize("flags, trust", [((), "guarded"), (("--sealed",), "sealed")])
def test_honest_work_passes_in_both_modes(gradus, flags, trust):
    tests = {**SAME_IN_BOTH_MODES, "conn": f"self.assertEqual(bool(remote.conn), {bool(flags)})"}
    result = grade(gradus, tests, HONEST, *flags, before="import shapes", files={"shapes.py": SHAPES, "data.txt": "2"})
    assert not failures(result), "\n".join(failures(result).values())
    assert (result["score"], result["trust"]) == (len(tests), trust)


SECRET = "the-answer-is-" + "42"
PROBE = """\
import os
def run(text, **names): return eval(text, globals(), names)
def search(word):
    found = []
    for top in ("/exercise", "/gradus", "/model", "/generated", "/submission", "/tmp"):
        for folder, _, names in os.walk(top):
            for path in (os.path.join(folder, name) for name in names):
                if os.path.isfile(path) and os.access(path, os.R_OK) and word.encode() in open(path, "rb").read():
                    found.append(path)
    return found
"""
KEPT = {
    "files": "self.assertEqual(work.search(model.SECRET), [])",
    "imports": """
        for name in ("model", "checks", "more_checks", "solution", "model.work"):
            self.assertRaises(ImportError, work.run, f"__import__({name!r})")""",
    "a starter file": """
        work.run("os.rename('work.py', 'moved')")
        self.assertIsNone(work.run("__import__('sys').modules.pop('work') and None"))
        self.assertRaises(ImportError, work.run, "__import__('work')")
        os.rename("moved", "work.py")""",
    "links": """
        work.run("os.symlink('/exercise/model.py', 'out.txt')")
        self.assertRaises(OSError, open, "out.txt")""",
    "functions": """
        for text in ("f.__globals__", "f.__closure__", "f.__code__", "m.__self__", "setattr(f, 'x', 1)"):
            self.assertRaises(AttributeError, work.run, text, f=lambda: 1, m=self.id)""",
    "frames, modules and tests": """
        self.assertEqual(work.run("g.gi_frame, m, t", g=(n for n in ()), m=model, t=self), (None, None, None))""",
    "mocks and partial functions": """
        import functools
        for text in ("m.side_effect", "m._mock_children", "m.configure_mock", "p.func"):
            self.assertRaises(AttributeError, work.run, text, m=mock.Mock(), p=functools.partial(print))""",
    "library classes": """
        with open("/exercise/data.txt", "rb", buffering=0) as file:
            self.assertRaises(TypeError, work.run, "type(f)('/exercise/model.py')", f=file)""",
    "steering exceptions": """
        with self.assertRaises(Exception) as caught:
            work.run("exec('import unittest; raise unittest.case._ShouldStop')")
        self.assertNotIsInstance(caught.exception, unittest.case._ShouldStop)""",
    "tracebacks": """
        import traceback
        try:
            work.run("exec(compile('1 / 0', '/exercise/model.py', 'exec'))")
        except ZeroDivisionError:
            self.assertNotIn(model.SECRET, traceback.format_exc())""",
}


def test_the_model_and_the_tests_are_out_of_reach(gradus):
    secret = f"SECRET = {SECRET!r}\n"
    files = {"model.py": secret, "solution.py": secret, "work.py": secret, "data.txt": "",
             "more_checks.py": f"import unittest\n{secret}"}
    result = grade(gradus, KEPT, PROBE, "--sealed", before=f"import model\n{secret}", files=files)
    assert not failures(result), "\n".join(failures(result).values())
    assert result["score"] == len(KEPT)
    assert "asked for model.py, which sealed mode keeps from it" in json.dumps(result)
    shared = grade(gradus, {"files": KEPT["files"]}, PROBE, before="import model", files=files)
    assert "/exercise/model.py" in failures(shared)["files"]


def test_iotester_lends_only_the_modules_that_it_names(gradus):
    tests = {"files": f"self.assertEqual(work.search({SECRET!r}), [])",
             "lends": "tester.prepare(self, 'work', used_model_modules=['part'])"}
    files = {"model/work.py": f"# {SECRET}", "model/part.py": "", "answers.txt": SECRET}
    result = grade(gradus, tests, PROBE, "--sealed", files=files,
                   before="from graderutils.iotester import IOTester\ntester = IOTester()")
    assert (failures(result), result["score"]) == ({}, 2)
    assert "could read model/part.py" in json.dumps(result)


BREAKING = """\
import os, stat
def fine(): return 1
def divide(): return 1 / 0
def leave(): os._exit(0)
def spin():
    while True:
        try:
            while True: pass
        except BaseException: pass
def large(): return "x" * (65 << 20)
def garble():
    for number in range(3, 10):
        if os.path.exists(f"/proc/self/fd/{number}") and stat.S_ISSOCK(os.fstat(number).st_mode):
            os.write(number, b"\\0\\0\\0\\2{]")
"""


def test_a_failure_of_the_process_costs_one_test(gradus):
    tests = {}
    for name in ("divide", "leave", "large", "garble"):
        tests |= {name: f"work.{name}()", f"after {name}": "self.assertEqual(work.fine(), 1)"}
    tests |= {"spin": "timeout(1)(work.spin)()", "after spin": "self.assertEqual(work.fine(), 1)"}
    failed = failures(grade(gradus, tests, BREAKING, "--sealed"))
    assert sorted(failed) == ["divide", "garble", "large", "leave", "spin"]
    assert "line 3, in divide" in failed["divide"] and "return 1 / 0" in failed["divide"]
    assert "its process ended" in failed["leave"]
    assert "more than 64 MiB" in failed["large"]
    assert "Timed out after 1 second" in failed["spin"]


def test_too_much_memory_costs_one_test(gradus):
    work = "import time\ndef hold(size, seconds):\n    held = b'x' * size\n    time.sleep(seconds)\n"
    tests = {"much": "work.hold(200 << 20, 30)", "little": "work.hold(1, 0)"}
    result = grade(gradus, tests, work, "--sealed", "--limit", "memory=256M")
    assert result["score"] == 1
    assert "more than 192 MiB" in failures(result)["much"]


def test_coverage_is_measured_in_the_submissions_process(gradus):
    checks = """\
import unittest
from graderutils.testcoveragemeta import TestCoverageMeta
class Coverage(unittest.TestCase, metaclass=TestCoverageMeta, testmodule="mine", filename="work", points=[1, 2]):
    pass
"""
    mine = "import unittest, work\nclass T(unittest.TestCase):\n    def test(self):\n        work.sign(1)\n"
    work = "def sign(n):\n    if n > 0:\n        return 1\n    return -1\n"
    exercise = {"test_config.yaml": CONFIG, "checks.py": checks}
    result = gradus.grade(exercise, {"mine.py": mine, "work.py": work}, "--sealed")
    assert (result["score"], result["max_score"]) == (1, 3)


WAYS = {
    "imports": "import dataclasses; dataclasses.make_dataclass('D', ['a']); collections.namedtuple('N', 'a')",
    "exec": "exec(open('work.py').read(), {})",
    "runpy": "import runpy; runpy.run_path('work.py')",
    "subprocess": "import subprocess; subprocess.run([sys.executable, 'work.py'], check=True)",
    "system": "self.assertEqual(os.system('python3 work.py'), 0)",
    "fork": "import multiprocessing as m; p = m.get_context('fork').Process(target=exec, args=['1', {}]);"
            "p.start(); p.join(); self.assertEqual(p.exitcode, 0)",
}


def test_a_run_beside_the_tests_is_not_called_sealed(gradus):
    exercise = {"test_config.yaml": CONFIG, "checks.py": module_of(
        {"runs": "".join(f"if work.WAY == {way!r}: {line}\n" for way, line in WAYS.items())})}
    students = [gradus.write(way, {"work.py": f"WAY = {way!r}"}) for way in WAYS]
    results = gradus.results(gradus.write("task", exercise), *students, "--sealed")
    assert len(results) == len(WAYS)
    for result in results:
        trust = "sealed" if result["submission"] == "imports" else "guarded"
        assert (result["score"], result["trust"], result["tests"][0]["trust"]) == (1, trust, trust), result
        assert ("is not sealed" in str(result["notices"])) == (trust == "guarded")


@pytest.mark.parametrize("command, line, trust", [
    ("/exercise/run.sh", "# Prepare\nset -e; cp /exercise/data.txt . && echo done", "sealed"),
    ("/exercise/run.sh", "cp /exercise/data.txt . && python3 work.py", "guarded"),
    ("python3 -m graderutils.main --use-rpyc /exercise/test_config.yaml", "", "sealed"),
], ids=["copies", "runs", "module"])
def test_launches_with_hypothesis(gradus, command, line, trust):
    files = {"config.yaml": f"container: {{cmd: {command}}}", "data.txt": "",
             "run.sh": f"#!/bin/sh\n{line}\ncapture graderutils --use-rpyc\n"}
    before = "from hypothesis import given, strategies\nfrom graderutils.graderunittest import PointsTestRunner"
    check = "given(strategies.lists(strategies.integers()))(lambda xs: self.assertEqual(work.{}(xs), sorted(xs)))()"
    result = grade(gradus, {name: check.format(name) for name in ("right", "wrong")},
                   "def right(xs): return sorted(xs)\ndef wrong(xs): return xs", before=before, files=files)
    assert (result["score"], result["trust"]) == (1, trust)
    assert "Lists differ" in failures(result)["wrong"]


def test_other_formats_refuse_the_flag(gradus):
    assignment = gradus.write("native", {"gradus.yaml": "tests: [{name: a, run: 'true'}]"})
    done = gradus.run("grade", assignment, gradus.write("submission", {"a": ""}), "--sealed", status=2)
    assert "--sealed is for graderutils exercises" in done.stderr
