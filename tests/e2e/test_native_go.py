"""`go_test` in gradus.yaml."""

import json

import pytest

TESTS = """package sum

import "testing"

// func TestInAComment(t *testing.T) {}
const text = `
func TestInAString(t *testing.T) {}`

func Testify(t *testing.T) {}

func TestZero(t *testing.T) {
    if Sum(0, 0) != 0 { t.Error("not zero") }
}

func TestZeroAndMore(t *testing.T) {
    if Sum(2, 3) != 5 { t.Error("not five") }
}
"""
RIGHT = "package sum\nfunc Sum(a, b int) int { return a + b }\n"
WRONG = RIGHT.replace("+", "*")
RACY = RIGHT.replace("return a + b", "c := make(chan int); n := 0; go func() { n++; c <- 0 }(); n++; <-c; return a + b")


def native(*tests, **keys):
    config = {"files": "go.mod", "tests": [{"go_test": "tests/sum_test.go", **test} for test in tests], **keys}
    return {"gradus.yaml": json.dumps(config), "go.mod": "module sum\n", "tests/sum_test.go": TESTS}


def scores(result):
    return [(row["name"], row["score"]) for row in result["tests"]]


def test_each_function_is_a_row_and_students_tests_are_dropped(gradus):
    student = {"sum.go": WRONG, "sum_test.go": "package sum\n", "mine_test.go": "not Go"}
    result = gradus.grade(native({"points": 4}), student)
    assert scores(result) == [("TestZero", 2), ("TestZeroAndMore", 0)] and "not five" in json.dumps(result)


def test_a_match_is_one_row_that_can_be_repeated_and_needed(gradus):
    tests = {"name": "Later", "needs": "More"}, {"match": "More"}, {"match": "Zero$", "repeat": 4, "parallel": 2}
    result = gradus.grade(native(*tests), {"sum.go": WRONG})
    assert scores(result) == [("Later: TestZero", 0), ("Later: TestZeroAndMore", 0), ("More", 0), ("Zero$", 1)]
    assert "4 of 4 runs passed" in json.dumps(result["tests"][3])


def test_a_package_that_does_not_compile_stops_only_its_own_tests(gradus):
    assignment = native({"name": "a", "folder": "a", "match": "Zero"}, {"name": "b", "folder": "b/", "match": "Zero"},
                        build="touch built", defaults={"run": "test -f built"})
    config = json.loads(assignment["gradus.yaml"])
    assignment["gradus.yaml"] = json.dumps({**config, "tests": [*config["tests"], {"name": "c"}]})
    result = gradus.grade(assignment, {"a/sum.go": "package sum\nfunc {", "b/sum.go": RIGHT})
    assert scores(result) == [("a", 0), ("b", 1), ("c", 1)]


def test_the_race_detector(gradus):
    result = gradus.grade(native({"match": "More"}, {"name": "race", "match": "More", "race": True}), {"sum.go": RACY})
    assert scores(result) == [("More", 1), ("race", 0)] and "data race" in json.dumps(result)


def test_the_time_limit_is_gos_timeout(gradus):
    student = {"sum.go": RIGHT.replace("return a + b", "for {}")}
    [row] = gradus.grade(native({"match": "More", "limits": {"time": "300ms"}}), student)["tests"]
    assert row["status"] == "timeout" and "300ms" in json.dumps(row)


def test_a_missing_go_mod_is_warned_of(gradus):
    folders = gradus.write("lab", native({}, files=[])), gradus.write("ann", {"sum.go": RIGHT})
    assert "without a go.mod" in gradus.run("grade", *folders).stderr


@pytest.mark.parametrize("test, words", [
    ({"go_test": "go.mod"}, "must end with _test.go"), ({"go_test": "tests/sun_test.go"}, "did you mean"),
    ({"go_test": []}, "has no function"), ({"go_test": ["tests/sum_test.go", "sum_test.go"]}, "rename one"),
    ({"match": "Test("}, "not closed"), ({"folder": "../a"}, "stays inside"), ({"run": "true"}, "together with"),
    ({"scoring": "proportional"}, "works only with")])
def test_mistakes_are_refused(gradus, test, words):
    folders = gradus.write("lab", {**native(test), "sum_test.go": "package sum"}), gradus.write("ann", {"a": ""})
    assert words in gradus.run("grade", *folders, status=2).stderr


def test_its_keys_need_go_test(gradus):
    folders = gradus.write("lab", {"gradus.yaml": "tests: [{run: cat, race: true}]"}), gradus.write("ann", {"a": ""})
    assert "only with 'go_test'" in gradus.run("grade", *folders, status=2).stderr


def test_the_flags_of_test_add(gradus):
    lab = gradus.write("lab", {**native(), "gradus.yaml": "files: go.mod\ntests:\n  - run: 'true'\n"})
    gradus.run("test", "add", lab, "--name", "Go", "--go-test", "tests/sum_test.go", "--match", "More", "--folder", "a",
               "--race", "--repeat", "2", "--parallel", "2", "--scoring", "all_or_nothing")
    [result] = gradus.results(lab, gradus.write("ann", {"a/sum.go": RIGHT}))
    assert scores(result) == [("Test 1", 1), ("Go", 1)] and "2 of 2 runs" in json.dumps(result)
