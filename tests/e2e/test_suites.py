"""Haskell and Racket test suites, in gradus.yaml and as MarkUs's testers."""

import json

import pytest

from conftest import Gradus

CHECKS_HS = """module Checks where
import Test.Tasty
import Test.Tasty.HUnit
import Work

unit_first :: IO ()
unit_first = double 1 @?= 2

unit_second :: IO ()
unit_second = double 2 @?= 4

prop_zero :: Bool
prop_zero = double 0 == 0

test_tree :: TestTree
test_tree = withResource (pure 3) (const (pure ())) $ \\get -> testGroup "g"
  [testCase "v1.third" (get >>= \\n -> double n @?= 6), after AllSucceed "first" (testCase "later" (pure ()))]
"""
HASKELL_NAMES = ["first", "second", "zero", "third", "later"]


def haskell(*equations):
    imports = "import System.Exit\nimport System.IO.Unsafe\nimport System.Posix\nimport Debug.Trace\n"
    lines = "".join(f"double {equation}\n" for equation in (*equations, "n = 2 * n"))
    return {"Work.hs": f"module Work where\n{imports}double :: Int -> Int\n{lines}"}


CHECKS_RKT = """#lang racket/base
(require rackunit "work.rkt")
(define all-tests
  (test-suite "all"
    (test-equal? "first" (double 1) 2)
    (test-suite "inner" (test-equal? "second" (double 2) 4))
    (test-equal? "third é" (double 3) 6)
    (check-equal? (double 4) 8)))
(define few (test-suite "few" (test-equal? "only" (double 5) 10)))
"""


def racket(*clauses, top=""):
    body = f"(define (double n) (case n {' '.join(clauses)} [else (* 2 n)]))"
    return {"work.rkt": f"#lang racket/base\n(provide double)\n{body}\n{top}\n"}


def grade_class(gradus, assignment, submissions):
    for name, files in submissions.items():
        gradus.write(f"class/{name}", files)
    results = gradus.results(gradus.write("assignment", assignment), "--class", "class")
    return {result["submission"]: result for result in results}


def settings(tester, **group):
    group = {"category": ["instructor"], "timeout": 120, **group}
    return json.dumps({"testers": [{"tester_type": tester, "test_data": [group]}]})


def marks(result):
    return [(test["name"], test["score"]) for test in result["tests"]]


def words(result):
    return json.dumps(result, ensure_ascii=False)


@pytest.fixture(scope="module")
def tasty(tmp_path_factory):
    config = "tests:\n  - {tasty: tests/Checks.hs, points: 5, limits: {time: 1s}}\n"
    lenient = ("module Test.Tasty.HUnit where\nimport Test.Tasty\n(@?=) :: a -> a -> IO ()\n_ @?= _ = pure ()\n"
               "testCase :: String -> IO () -> TestTree\ntestCase n _ = testGroup n []\n")
    assignment = {"gradus.yaml": config, "tests/Checks.hs": CHECKS_HS}
    return grade_class(Gradus(tmp_path_factory.mktemp("tasty")), assignment, {
        "right": haskell('2 = trace "noise" 4'),
        "wrong": haskell("1 = 7", '0 = error "n\\233\\0"'),
        "loops": haskell("2 = length [0 ..]", "3 = length (let xs = () : xs in xs)"),
        "exits": haskell("2 = unsafePerformIO (exitImmediately ExitSuccess >> pure 4)",
                         "0 = unsafePerformIO exitSuccess"),
        "broken": haskell("1 = True"),
        "absent": {"Other.hs": ""},
        "shadows": {**haskell("2 = 5"), "Test/Tasty/HUnit.hs": lenient, "Gradus/Suite.hs": "?", "Prelude.hs": "?",
                    "Checks.hs": "module Checks where", ".ghci": ":quit\n"},
    })


@pytest.mark.parametrize("name, score, said", [
    ("right", 5, ""),
    ("wrong", 2, "but got: 7"),
    ("loops", 3, "did not finish within 1 s"),
    ("exits", 3, "GHC ended with exit status 0 during this test"),
    ("broken", 0, "did not compile or load with the tests in tests/Checks.hs: Work.hs:7:12: error: • Couldn't match"),
    ("absent", 0, "Could not find module ‘Work’"),
    ("shadows", 4, "but got: 5"),
])
def test_tasty(tasty, name, score, said):
    assert (tasty[name]["score"], tasty[name]["max_score"]) == (score, 5), tasty[name]
    assert said in words(tasty[name])


@pytest.fixture(scope="module")
def rackunit(tmp_path_factory):
    config = "tests:\n  - {rackunit: [checks.rkt, 'checks.rkt::few'], points: 5, limits: {time: 2s, memory: 256MB}}\n"
    return grade_class(Gradus(tmp_path_factory.mktemp("rackunit")), {"gradus.yaml": config, "checks.rkt": CHECKS_RKT}, {
        "wrong": racket("[(1) (displayln 1) 7]", "[(2) (raise 'oops)]", "[(3) (exit 0)]"),
        "loops": racket("[(1) (let loop () (displayln 1) (loop))]", "[(2) (+ 1 (double 2))]"),
        "broken": racket(top="(define"),
        "leaves": racket(top="(exit 0)"),
        "shadows": {**racket(), "compiled/checks_rkt.zo": "?", "rackunit/main.rkt": "?"},
    })


@pytest.mark.parametrize("name, score, said", [
    ("wrong", 2, "actual: 7"),
    ("wrong", 2, "must not call exit"),
    ("loops", 3, "did not finish within 2 s"),
    ("broken", 0, "checks.rkt: work.rkt:4:0: read-syntax: expected a `)`"),
    ("leaves", 0, "exit was called outside any test"),
    ("shadows", 5, ""),
])
def test_rackunit(rackunit, name, score, said):
    assert (rackunit[name]["score"], rackunit[name]["max_score"]) == (score, 5), rackunit[name]
    assert said in words(rackunit[name])


@pytest.mark.parametrize("test, said", [
    ("tasty: checks.rkt", "must be a .hs file"),
    ("tasty: Checks.hs::first", "only in a .rkt file"),
    ("rackunit: gone.rkt", "gone.rkt"),
    ("rackunit: []", "at least one .rkt file"),
    ("rackunit: checks.rkt, run: ls", "cannot be used together"),
])
def test_refused(gradus, test, said):
    folder = gradus.write("lab", {"gradus.yaml": f"tests:\n  - {{{test}}}\n", "checks.rkt": "", "Checks.hs": ""})
    assert said in gradus.run("grade", folder, gradus.write("student", {"a": ""}), status=2).stderr


def test_markus_haskell(gradus):
    config = settings("haskell", script_files=["Checks.hs"], test_timeout=1, test_cases=7)
    count = "\nprop_counted :: Int -> Bool\nprop_counted n = n == n\n"
    results = grade_class(gradus, {"test_settings.json": config, "Checks.hs": CHECKS_HS + count},
                          {"loops": haskell("2 = length [0 ..]"), "broken": haskell("1 = True")})
    names = [*HASKELL_NAMES, "counted"]
    assert sorted(marks(results["loops"])) == sorted((f"[Checks.hs] {name}", name != "second") for name in names)
    assert "passed 7 tests" in words(results["loops"])
    assert (results["broken"]["score"], results["broken"]["max_score"]) == (0, 0)
    assert "Couldn't match" in words(results["broken"])


def test_markus_racket_survives_endless_recursion(gradus):
    config = settings("racket", script_files=[{"script_file": "checks.rkt"}])
    greedy = racket("[(2) (cons (make-vector 4000000) (double 2))]")
    result = gradus.grade({"test_settings.json": config, "checks.rkt": CHECKS_RKT}, greedy)
    assert marks(result) == [("first", 1), ("second", 0), ("third é", 1), ("check 4", 1)]
    assert "too much memory" in words(result)


def test_markus_racket_keeps_what_finished_before_a_crash(gradus):
    config = settings("racket", script_files=[{"script_file": "checks.rkt"}])
    crash = racket("""[(2) ((get-ffi-obj "_exit" #f (_fun _int -> _void)) 0)]""", top="(require ffi/unsafe)")
    result = gradus.grade({"test_settings.json": config, "checks.rkt": CHECKS_RKT}, crash)
    assert marks(result) == [("first", 1), ("second", 0)] and result["incomplete"], result


@pytest.mark.parametrize("language, file, content, keys, submission, scores", [
    ("Haskell", "Checks.hs", CHECKS_HS, "", haskell("2 = 5"), (6, 9)),
    ("Racket", "checks.rkt", CHECKS_RKT, "specs['test_suite_name'] = {'checks.rkt': 'few'}", racket(), (4, 4)),
], ids=["haskell", "racket"])
def test_2018_driver_gives_the_points(gradus, language, file, content, keys, submission, scores):
    driver = f"""#!/usr/bin/env python3
from markus_{language.lower()}_tester import Markus{language}Tester
from markus_tester import MarkusTestSpecs
specs = MarkusTestSpecs()
specs['test_points'] = {{'{file}': {{'first': 3, 'second': 3, 'only': 4}}}}
{keys}
Markus{language}Tester(specs=specs).run()
"""
    result = gradus.grade({"specs.json": "{}", "driver.py": driver, file: content}, submission)
    assert (result["score"], result["max_score"]) == scores, result


def test_a_missing_library_is_not_a_zero(gradus):
    tools = gradus.write("tools", {"ghc-pkg": "#!/bin/sh\nexit 1\n"})
    assignment = {"gradus.yaml": "tests:\n  - tasty: Checks.hs\n", "Checks.hs": CHECKS_HS}
    result = gradus.grade(assignment, haskell(), "--path", tools, status=None)
    assert "sudo apt install libghc-tasty-dev" in result["error"]


@pytest.mark.parametrize("language, file, right, wrong", [
    ("haskell", "Sum.hs", "foldr (+) 0", "const 0"),
    ("racket", "sum.rkt", "(apply + numbers)", "0"),
])
def test_the_template_faults_a_stub(gradus, language, file, right, wrong):
    gradus.run("init", "lab", "--language", language)
    stub = (gradus.folder / "lab/solution" / file).read_text().replace(right, wrong)
    [result] = gradus.results("lab", gradus.write("student", {file: stub}))
    assert result["tests"][0]["score"] == 2
