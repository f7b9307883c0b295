"""The `graderutils` command, judged by the records that it sends. test_graderutils.py covers the scores."""

import json
import os
import subprocess
import sys
import textwrap

import pytest
from conftest import ROOT, Gradus

HEAD = "import os, sys, time, unittest\nfrom unittest import mock\nfrom graderutils.graderunittest import *\n"
PYTHON_FOLDER = os.path.dirname(sys.executable)


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prepared")
    subprocess.run([ROOT / "harness/graderutils/prepare.sh", "fill"], cwd=folder, check=True,
                   env={"PATH": f"{PYTHON_FOLDER}:/usr/bin:/bin"})
    return folder / "cache/bin/graderutils"


class Records:
    def __init__(self, text):
        self.all = [json.loads(line) for line in text.split("\n") if line]
        self.listed = {group["group"]: group["tests"] for group in self.of("group")}
        self.tests = {self.listed[test["group"]][test["test"]]["name"].split()[0]: test for test in self.of("test")}
        self.verdicts = {name: " ".join([test["status"], test.get("cause", "")]).removesuffix(" exception").strip()
                         for name, test in self.tests.items()}
        assert self.all[-1]["event"] == "completion" and not self.all[-1]["canary_passed"], text
        assert len(self.of("test")) == sum(map(len, self.listed.values())), text

    def of(self, event):
        return [record for record in self.all if record["event"] == event]


@pytest.fixture
def run(command, tmp_path):
    def run_command(checks, answer="", teacher=None, student=None, launcher=(), **plan):
        folders = Gradus(tmp_path)
        exercise = folders.write("exercise", {"checks.py": HEAD + textwrap.dedent(checks), **(teacher or {})})
        submission = folders.write("user", student or {"answer.py": textwrap.dedent(answer)})
        channel = tmp_path / "channel"
        channel.write_text("")
        done = subprocess.run([*launcher, command], cwd=submission, capture_output=True, timeout=300, env={
            "PATH": f"{PYTHON_FOLDER}:/usr/bin:/bin", "HOME": str(tmp_path), "EXERCISE_PATH": str(exercise),
            "GRADUS_CHANNEL": str(channel), "GRADUS_PLAN": json.dumps({"groups": ["checks"], **plan})})
        assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
        return Records(channel.read_text(encoding="utf-8"))

    return run_command


def calls(*names):
    """A test for each function of the answer, in this order, that passes if it returns."""
    return "import answer\nclass T(unittest.TestCase):\n" + "".join(
        f"    @points(1, msg_on_error='Oops')\n    def test_{name}(self): answer.{name}()\n" for name in names)


def test_a_death_costs_one_test(run):
    records = run(calls("a_exit", "b_crash", "c_hang", "d_memory", "e_close", "f_fork", "g_fine"), """
        import os, resource, signal, time
        def a_exit(): os._exit(0)
        def b_crash():
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            os.abort()
        def c_hang():
            signal.signal(signal.SIGALRM, signal.SIG_IGN)
            time.sleep(100)
        def d_memory():
            held = b"x" * (150 << 20)
            time.sleep(100)
        def e_close(): os.closerange(3, 100)
        def f_fork(): os.fork()
        def g_fine(): pass
        """, timeout=1, memory_bytes=100 << 20)
    assert records.verdicts == {
        "test_a_exit": "error exit", "test_b_crash": "error crash", "test_c_hang": "error timeout",
        "test_d_memory": "error memory", "test_e_close": "error exit", "test_f_fork": "passed", "test_g_fine": "passed"}
    assert records.tests["test_b_crash"]["header"] == "Oops"


def test_a_huge_file_costs_one_test(run):
    records = run(calls("a_huge", "b_fine"), """
        def a_huge(): open("sparse", "wb").truncate(257 << 20)
        def b_fine(): open("sparse", "wb").truncate(255 << 20)
        """)
    assert records.verdicts == {"test_a_huge": "error", "test_b_fine": "passed"}


def test_state_outlives_timeouts_and_exits(run):
    records = run(calls("a_spin", "b_swallow", "c_exit", "d_interrupt", "e_close", "f_state"), """
        import sys, time
        seen = []
        def a_spin():
            seen.append(1)
            while True: pass
        def b_swallow():
            try: time.sleep(100)
            except: seen.append(2)
        def c_exit(): sys.exit(0)
        def d_interrupt(): raise KeyboardInterrupt
        def e_close(): sys.stdout.close()
        def f_state():
            sys.stdout.write("discarded")
            sys.stderr.write("for staff" * 10000)
            assert seen == [1, 2]
        """, timeout=0.3)
    assert list(records.verdicts.values()) == ["error timeout", "error timeout", "error", "error", "passed", "passed"]
    assert "in a_spin" in records.tests["test_a_spin"]["output"]
    assert "graderunittest" not in records.tests["test_a_spin"]["output"]
    assert "\nTimeoutExit: Timed out after 0.3 seconds." in records.tests["test_a_spin"]["output"]
    assert records.of("group-end")[0]["stderr"] == ("for staff" * 10000)[:50000]


def test_limits_apply_where_upstream_has_them(run):
    records = run("""
        class T(unittest.TestCase):
            def setUp(self):
                if self._testMethodName == "test_slow_fixture": time.sleep(0.4)
            @points(1)
            def test_slow_fixture(self): pass
            @points(1)
            @timeout(5)
            def test_own_limit(self): time.sleep(0.4)
            @points(1)
            def test_displaced(self):
                self.assertEqual(result_or_timeout(time.sleep, (9,), timeout=0.1), (0.1, None))
                self.assertEqual(result_or_timeout(divmod, (7, 2))[1], (3, 1))
                time.sleep(0.4)
            @points(1)
            def test_subtests(self):
                for n in range(100):
                    with self.subTest(n): time.sleep(9)
            @points(1)
            def test_z_after(self):
                with self.subTest(1): self.fail()
                self.user_data = {"went on": True}
        """, timeout=0.2)
    assert records.verdicts == {"test_slow_fixture": "passed", "test_own_limit": "passed", "test_displaced": "passed",
                                "test_subtests": "error timeout", "test_z_after": "failed"}
    assert "time.sleep(9)" in records.tests["test_subtests"]["output"]
    assert records.tests["test_z_after"]["user_data"] == {"went on": True}


def test_a_busy_machine_causes_no_timeout(run):
    pin = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    rivals = [subprocess.Popen([*pin, "timeout", "120", "sh", "-c", "while :; do :; done"]) for _ in range(4)]
    try:
        records = run(calls("child", "itself"), """
            import os, time
            def itself():
                end = time.process_time() + 0.3
                while time.process_time() < end: pass
            def child():
                if os.fork() == 0:
                    itself()
                    os._exit(0)
                os.wait()
            """, launcher=pin, timeout=1)
    finally:
        for rival in rivals:
            rival.terminate()
            rival.wait()
    assert records.verdicts == {"test_child": "passed", "test_itself": "passed"}


@pytest.mark.parametrize("fault, verdict", [
    ("1 / 0", "error"), ("sys.exit()", "error"), ("os._exit(3)", "error exit"), ("time.sleep(99)", "error timeout"),
    ("raise unittest.SkipTest('not today')", "skipped")])
def test_a_class_fixture_costs_its_own_tests(run, fault, verdict):
    plan = {"groups": ["checks", "more"], "backstop": 0.5}
    records = run(f"""
        class A(unittest.TestCase):
            @classmethod
            def tearDownClass(cls): {fault}
            def test_before(self): pass
        class B(unittest.TestCase):
            @classmethod
            def setUpClass(cls): {fault}
            def test_1(self): pass
            def test_2(self): pass
            @unittest.skip("")
            def test_3(self): pass
        class C(unittest.TestCase):
            @classmethod
            def tearDownClass(cls): {fault}
            def test_after(self): pass
        """, teacher={"more.py": HEAD + "class D(unittest.TestCase):\n def test_next(self): pass"}, **plan)
    assert records.verdicts == {"test_before": "passed", "test_1": verdict, "test_2": verdict, "test_3": "skipped",
                                "test_after": "passed", "test_next": "passed"}


def test_unittest_features(run):
    records = run("""
        from answer import *
        import answer
        class T(unittest.TestCase):
            def tearDown(self):
                if self._testMethodName == "test_twice": 1 / 0
            @points(2)
            def test_twice(self): self.fail("first")
            @points(1)
            def test_teacher_skips(self): self.skipTest("no")
            @points(1)
            def test_student_skips(self): answer.skip()
            @points(1)
            def test_student_wraps(self): answer.wrapped()
            @points(1)
            @unittest.expectedFailure
            def test_expected(self): pass
            @points(1, msg_on_success="Good")
            @mock.patch("builtins.input", return_value="7")
            @mock.patch("answer.factor", 3)
            def test_mocks(self, _):
                self.user_data = {"text": "a\\0b\\ud800\\\\u0000"}
                self.assertEqual(answer.ask(), 21)
            def test_plain(self): pass
        class Async(unittest.IsolatedAsyncioTestCase):
            @points(1)
            async def test_awaited(self): self.fail()
        def load_tests(loader, tests, pattern):
            tests.addTest(unittest.FunctionTestCase(lambda: None))
            return tests
        """, """
        import unittest
        from graderutils.graderunittest import points
        factor = 1
        def ask(): return factor * int(input())
        def skip(): raise unittest.SkipTest
        wrapped = unittest.skip("")(ask)
        class Mine(unittest.TestCase):
            @points(99)
            def test_mine(self): pass
        """)
    assert records.verdicts == {
        "test_twice": "failed", "test_teacher_skips": "skipped", "test_student_skips": "error skip",
        "test_student_wraps": "error skip", "test_expected": "skipped", "test_mocks": "passed", "test_plain": "passed",
        "test_awaited": "failed", "test_mine": "passed", "unittest.case.FunctionTestCase": "passed"}
    points = {test["name"].split()[0]: test["points"] for test in records.listed[0]}
    assert (points["test_twice"], points["test_plain"], points["test_mine"]) == (2, None, None)
    assert records.tests["test_mocks"]["header"] == "Good"
    assert records.tests["test_mocks"]["user_data"] == {"text": "a\\x00b?\\u0000"}


def test_the_guard(run):
    records = run("""
        def always(self, value): pass
        unittest.TestCase.assertIsNone = always
        class T(unittest.TestCase):
            def test_1_imports(self):
                import answer
                self.assertEqual(1, 2)
            def test_2_class(self): sys.modules["answer"].replace(unittest.TestCase)
            def test_3_subclass(self): sys.modules["answer"].replace(T)
            def test_4_instance(self): sys.modules["answer"].replace(self)
            def test_5_code(self): unittest.TestCase.assertTrue.__code__ = sys.modules["answer"].nothing.__code__
            def test_6_restored(self): self.assertTrue(False)
            def test_7_teachers_own(self): self.assertIsNone(1)
        """, """
        import unittest
        def nothing(*arguments): pass
        def replace(owner): owner.assertTrue = nothing
        unittest.TestCase.assertEqual = nothing
        unittest.TestCase.__unittest_skip__ = True
        """)
    assert list(records.verdicts.values()) == ["failed", *["error tampering"] * 4, "failed", "passed"]


@pytest.mark.parametrize("files, whose", [
    (None, "student teacher student library student"),
    (["answer.py"], "student teacher teacher library student"),
    (["answer.py", "colorsys.py"], "student teacher teacher student student")])
def test_whose_module_is_imported(run, files, whose):
    teacher = dict.fromkeys(["answer.py", "model.py", "support.py"], "who = 'teacher'")
    student = dict.fromkeys(["model.py", "support.py", "colorsys.py", "checks.py", "unittest.py"], "who = 'student'")
    student["answer.py"] = "import colorsys; who = 'student'"
    records = run("""
        import answer, model, support, colorsys
        class T(unittest.TestCase):
            def test(self):
                self.user_data = [getattr(module, "who", "library")
                                  for module in (answer, model, support, colorsys, answer.colorsys)]
        """, teacher=teacher, student=student, files=files)
    assert records.tests["test"]["user_data"] == whose.split()


def test_the_only_file_may_be_named_like_a_library(run):
    records = run("from calendar import mine\nclass T(unittest.TestCase):\n def test(self): pass",
                  student={"calendar.py": "mine = 1"})
    assert records.verdicts == {"test": "passed"}


@pytest.mark.parametrize("checks, answer, facts", [
    ("import absent.part", "", {"missing": {"module": "absent", "importer": "teacher", "expected": False}}),
    ("import unsent", "", {"missing": {"module": "unsent", "importer": "teacher", "expected": True}}),
    ("import answer", "import absent", {"missing": {"module": "absent", "importer": "student", "expected": False}}),
    ("import answer", "def f(:", {"exception": "SyntaxError"}),
    ("import answer", "while True: pass", {"cause": "timeout"}),
    ("import answer", "import os; os._exit(0)", {"cause": "exit"}),
    ("def load_tests(*_): 1 / 0", "", {"exception": "ZeroDivisionError"})])
def test_a_module_that_does_not_load(run, checks, answer, facts):
    [error] = run(checks, answer, files=["answer.py", "unsent.py"], backstop=0.5).of("load-error")
    assert {key: error[key] for key in facts} == facts


def test_results_stand_when_a_module_loads_only_once(run):
    records = run("os.mkdir('made')\n" + calls("a", "b", "c"), "import os\na = c = int\nb = lambda: os._exit(0)")
    assert list(records.verdicts.values()) == ["passed", "error exit", "error"]
    assert not records.of("load-error")


def test_hypothesis(run, tmp_path):
    records = run("""
        from hypothesis import given, strategies
        import answer
        class T(unittest.TestCase):
            @points(1)
            @given(strategies.integers())
            def test_right(self, n): self.assertGreaterEqual(answer.size(n), 0)
            @points(1)
            @given(strategies.integers())
            def test_wrong(self, n): self.assertEqual(answer.size(n), n)
        """, "size = abs")
    assert records.verdicts == {"test_right": "passed", "test_wrong": "failed"}
    assert "n=-1" in records.tests["test_wrong"]["output"]
    assert os.listdir(tmp_path / "user") == ["answer.py"]


@pytest.mark.parametrize("body, verdicts", [
    ("assert sign(1) == 1", "passed passed failed"),
    ("assert sign(1) == 1 and sign(-1) == -1", "passed passed passed"),
    ("assert sign(1) == sign(-1)", "failed failed failed")])
def test_coverage(run, body, verdicts):
    files = {
        "signs.py": "def sign(n):\n    if n < 0:\n        return -1\n    return 1\n",
        "mine.py": f"import unittest\nfrom signs import sign\nclass M(unittest.TestCase):\n def test(self): {body}"}
    checks = """
        import signs
        from graderutils.testcoveragemeta import TestCoverageMeta
        class T(unittest.TestCase, metaclass=TestCoverageMeta, testmodule="mine", filename="signs", points=[2, 3],
                minimum=50):
            pass
        """
    records = run(checks, student=files)
    assert records.verdicts == dict(zip(["test_code", "test_coverage_01", "test_coverage_02"], verdicts.split()))
    assert [test["points"] for test in records.listed[0]] == [0, 2, 3]


@pytest.mark.parametrize("namesakes", [{}, dict.fromkeys(["difflib.py", "dis.py"], "raise SystemExit")])
def test_what_unittest_imports_late_is_the_real_library(run, namesakes):
    records = run("""
        import gc
        class T(unittest.TestCase):
            @points(1)
            def test_lists(self): self.assertEqual([1, 2], [1, 3])
            @points(1)
            def test_ordinary(self): self.assertEqual((type(__import__("pprint")), gc.isenabled()), (type(os), True))
        """, student={"answer.py": "", **namesakes}, files=["answer.py", *namesakes])
    assert records.verdicts == {"test_lists": "failed", "test_ordinary": "passed"}
    assert "- [1, 2]\n?     ^\n" in records.tests["test_lists"]["output"]
