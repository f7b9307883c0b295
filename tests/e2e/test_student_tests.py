"""gradus.yaml: parts, and the student's tests against good and faulty implementations."""

import json

import pytest

FILES = {
    "good/twice.sh": "echo $(($1 * 2)) # the right answer\n",
    "bad/square.sh": "echo $(($1 * $1))\n",
    "bad/hang.sh": 'test "$1" != 0 || sleep 60; echo $(($1 * 2))\n',
    "bad/sign.sh": "echo $((${1#-} * 2))\n",
}
TEST = "run: sh check.sh, good: good/twice.sh, faulty: bad/*.sh"
THREE = 'test "$(sh twice.sh 3)" = 6'
MINUS = 'test "$(sh twice.sh -3)" = -6'


def lab(gradus, config, files=FILES):
    return gradus.write("lab", {"gradus.yaml": config, **files})


def grade_checks(gradus, assignment, checks, *flags):
    folder = gradus.write("class", {f"{name}/check.sh": text for name, text in checks.items()})
    return {result["submission"]: result for result in gradus.results(assignment, "--class", folder, *flags)}


def test_only_real_tests_earn_points(gradus):
    config = f"tests: [{{{TEST}, points: 3, limits: {{time: 2s}}}}]"
    results = grade_checks(gradus, lab(gradus, config), {
        "thorough": f"{THREE} && {MINUS} && sh twice.sh 0",
        "some": THREE,
        "none": "true",
        "fails": "cat twice.sh; ls -R /gradus/work /gradus/teacher; false",
        "loops": "sleep 60",
        "remembers": "test ! -e /tmp/seen && test ! -e seen && touch /tmp/seen seen",
        "names": "test \"$(ls | xargs)\" = 'check.sh twice.sh' && ! env | grep -E 'bad/|square'",
        "replaces": f"echo 'echo 6' > twice.sh; {THREE}",
    }, "--student-view")
    assert {name: result["score"] for name, result in results.items() if result["score"]} == {"thorough": 3, "some": 1}
    assert "did not finish on a correct" in results["loops"]["tests"][0]["summary"]
    for name in "none", "remembers", "names", "replaces":
        assert "caught 0 of 3" in results[name]["tests"][0]["summary"]
    assert "[a line of the teacher's code]" in results["fails"]["tests"][0]["output"]
    for secret in "square", "right answer", "good/":
        assert secret not in json.dumps(results)


def test_scoring_and_every_good_one(gradus):
    config = f"""
defaults: {{{TEST}}}
tests:
  - {{scoring: all_or_nothing}}
  - {{breakpoints: {{1: 1, 3: 9, 2: 5}}}}
  - {{good: [good/twice.sh, other.sh], faulty: {{bad/square.sh: Try 3.}}}}
"""
    assignment = lab(gradus, config, {**FILES, "other.sh": "echo $(($1 + $1))\n"})
    results = grade_checks(gradus, assignment, {"two": f"{THREE} && {MINUS}", "reads": "grep right tw*", "no": ":"})
    assert [(test["score"], test["max_score"]) for test in results["two"]["tests"]] == [(0, 1), (5, 9), (1, 1)]
    assert "caught: bad/sign.sh" in results["two"]["tests"][1]["output"]
    assert results["reads"]["tests"][2]["score"] == 0
    assert "Try 3." in results["no"]["tests"][2]["output"]


def test_folders_need_only_what_differs(gradus):
    files = {"good/a": "1", "good/b": "2", "bad/x/a": "3", "bad/y/b": "4"}
    config = "tests: [{run: sh check.sh, good: good, faulty: bad/*/, as: lib, points: 2}]"
    results = grade_checks(gradus, lab(gradus, config, files), {"ann": "grep 1 lib/a && test -f lib/b"})
    assert results["ann"]["score"] == 1


def test_faulty_one_that_does_not_build_is_no_score(gradus):
    assignment = lab(gradus, f"tests: [{{{TEST}, setup: sh -n twice.sh}}]", {**FILES, "bad/typo.sh": "if\n"})
    [result] = gradus.results(assignment, gradus.write("ann", {"check.sh": "true"}), status=3)
    assert result["status"] == "error" and "bad/typo.sh does not build" in result["error"]


def test_both_kinds_of_test_report_a_missing_file_once(gradus):
    assignment = lab(gradus, f"submit: a\ntests: [{{run: 'true'}}, {{{TEST}}}]")
    [result] = gradus.results(assignment, gradus.write("ann", {"b": ""}))
    assert (result["score"], result["max_score"], result["output"].count("Files submitted")) == (0, 2, 1)


def test_parts(gradus):
    assignment = lab(gradus, """
parts:
  Start:
  Half: {needs: {Start: 1}}
  Full: {needs: Start}
  Late: {visibility: after_published}
defaults: {run: 'true', visibility: visible}
tests:
  - {name: a, part: Start}
  - {name: b, part: Half}
  - {name: c, part: Start, run: 'false'}
  - {name: d, part: Full}
  - {name: e, part: Full}
  - {name: f, part: Late}
  - {name: g}
""")
    [result] = gradus.results(assignment, gradus.write("ann", {"a": ""}), "--student-view")
    assert [(test["part"], test["name"], test["score"], test["max_score"]) for test in result["tests"]] == [
        ("Start", "a", 1, 1), ("Start", "c", 0, 1), ("Half", "b", 1, 1),
        ("Full", "Full (Dependencies Not Met)", 0, 2), (None, "g", 1, 1)]


@pytest.mark.parametrize("config, words", [
    ("parts: {Start: }\ntests: [{run: a, part: Strat}]", "did you mean 'Start'"),
    ("parts: {A: }\ntests: [{run: a}]", "no test has 'part: A'"),
    ("parts: {A: {needs: A}}\ntests: [{run: a, part: A}]", "cannot need itself"),
    ("parts: {A: , B: {needs: {A: 2}}}\ntests: [{run: a, part: A}, {run: a, part: B}]", "'A' is worth 1"),
    ("tests: [{run: a, good: good/twice.sh}]", "faulty"),
    ("tests: [{run: a, faulty: bad/sign.sh}]", "good"),
    ("tests: [{run: a, good: good/twice.sh, faulty: []}]", "at least one"),
    ("tests: [{run: a, good: good/twice.sh, faulty: bad/*.c}]", "matches no file"),
    ("tests: [{run: a, good: good/twice.sh, faulty: '*/*.sh'}]", "no test could catch it"),
    ("tests: [{run: a, good: good, faulty: bad}]", "tell them apart by name"),
    (f"submit: twice.sh\ntests: [{{{TEST}}}]", "every file in 'submit'"),
    (f"build: make\ntests: [{{{TEST}}}]", "'setup' instead"),
    (f"tests: [{{{TEST}, repeat: 2}}]", "cannot be used together"),
    (f"tests: [{{{TEST}, breakpoints: {{4: 1}}}}]", "from 1 to 3"),
    (f"tests: [{{{TEST}, breakpoints: {{1: 2, 2: 1}}}}]", "would earn less"),
    (f"tests: [{{{TEST}}}, {{run: a, needs: Test 1}}]", "runs last"),
])
def test_mistakes_are_refused(gradus, config, words):
    assert words in gradus.run("grade", lab(gradus, config), gradus.write("ann", {"a": ""}), status=2).stderr
