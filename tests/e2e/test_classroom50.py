"""Classroom 50 repositories, tests.json, autograder.py and the two result files."""

import json

import pytest

ANY_WORK = {"main.sh": "echo hi\n"}
BUNDLE = '"$CLASSROOM50_BUNDLE_DIR"'
SCRIPT = """
import json, os
report = {"schema": "classroom50/result/v1", "score": 3, "max-score": 9, "owner": "forged", "note": "kept",
          "tests": [{"test-name": "row", "passed": False, "score": 1, "max-score": 2, "hint": "look again"}]}
for key, name in [("classroom", "CLASSROOM"), ("assignment", "ASSIGNMENT"), ("submission", "SUBMISSION_TAG"),
                  ("commit", "COMMIT_URL"), ("release", "RELEASE_URL"), ("review", "REVIEW_URL")]:
    report[key] = os.environ[name]
%s
json.dump(report, open("result.json", "w"))
"""


def run_test(command="true", **keys):
    return {"name": "check", "type": "run", "run": command, "points": 1, **keys}


def io_test(command="sh main.sh", **keys):
    return {"name": "check", "type": "io", "run": command, "points": 1, "comparison": "exact", **keys}


def lone(*tests, **files):
    return {"tests.json": json.dumps(tests), **files}


def entry(slug="hello", **keys):
    return {"slug": slug, "name": "Hello", **keys}


def classroom(*entries, folder="", **files):
    listing = {"schema": "classroom50/assignments/v1", "assignments": entries}
    about = {"schema": "classroom50/classroom/v1", "name": "Intro", "short_name": "cs1", "term": "", "org": "school"}
    files = {"assignments.json": json.dumps(listing), "classroom.json": json.dumps(about), **files}
    return {folder + path: content for path, content in files.items()}


def run(gradus, assignment, *arguments, work=ANY_WORK, student="student", **options):
    return gradus.run("grade", gradus.write("assignment", assignment), gradus.write(student, work), *arguments,
                      **options)


@pytest.mark.parametrize("arguments, status, words", [
    (["nowhere"], 2, "No such file"),
    (["student"], 2, "gradus.yaml"),
    (["student", "--dialect", "clasroom50"], 2, "did you mean 'classroom50'"),
    (["student", "--dialect", "classroom50"], 2, "tests.json"),
])
def test_a_path_without_an_assignment_is_explained(gradus, arguments, status, words):
    gradus.write("student", ANY_WORK)
    assert words in gradus.run("grade", arguments[0], "student", *arguments[1:], status=status).stderr


class TestRepository:
    @pytest.fixture(autouse=True)
    def repository(self, gradus):
        gradus.write("student", ANY_WORK)
        gradus.write("repo", {
            **classroom(entry(tests=[run_test(points=1)]), entry("loops", tests=[run_test(points=2)]),
                        entry("broken", tests=[{}]), folder="fall/"),
            **classroom(entry(tests=[run_test(points=3)]), folder="spring/")})

    @pytest.mark.parametrize("arguments, score", [
        (["repo", "--assignment", "loops"], 2),
        (["repo", "--assignment", "spring/hello"], 3),
        (["repo/fall", "--assignment", "hello"], 1),
        (["repo/spring"], 3),
        (["repo/spring/assignments.json"], 3),
    ])
    def test_one_assignment_is_chosen(self, gradus, arguments, score):
        assert gradus.results(arguments[0], "student", *arguments[1:])[0]["score"] == score

    @pytest.mark.parametrize("arguments, words", [
        ([], "fall/hello, fall/loops, fall/broken, spring/hello"),
        (["--assignment", "hello"], "fall/hello, spring/hello"),
        (["--assignment", "lops"], "did you mean 'loops'"),
    ])
    def test_a_doubtful_choice_is_refused(self, gradus, arguments, words):
        assert words in gradus.run("grade", "repo", "student", *arguments, status=2).stderr


@pytest.mark.parametrize("listed, files, names", [
    (True, ["autograders/hello/autograder.py", "autograders/hello/tests.json"], ["row"]),
    (True, ["autograders/hello/tests.json", "autograder.py"], ["listed"]),
    (False, ["autograders/hello/tests.json", "autograder.py"], ["check"]),
    (False, ["autograder.py"], ["row"]),
    (False, [], []),
])
def test_the_first_grader_that_exists_grades(gradus, listed, files, names):
    content = {path: SCRIPT % "" if path.endswith(".py") else json.dumps([run_test()]) for path in files}
    result = gradus.grade(classroom(entry(tests=[run_test(name="listed")] * listed), **content), ANY_WORK)
    assert (result["status"], [test["name"] for test in result["tests"]]) == ("graded", names)


@pytest.mark.parametrize("assignment, words", [
    (lone(), "no tests"),
    (lone(run_test(points=2.0)), "points"),
    (lone(run_test(points="2")), "points"),
    (lone(run_test(points=1001)), "points"),
    (lone(run_test(timeout=601)), "timeout"),
    (lone(run_test(timout=5)), "did you mean 'timeout'"),
    (lone(run_test("")), "run"),
    (lone(run_test(name="é" * 51)), "100 bytes"),
    (lone(run_test(name="a\tb")), "control character"),
    (lone(run_test(expected="x")), "only for tests of type 'io'"),
    (lone(io_test(**{"exit-code": 0})), "only for tests of type 'run'"),
    (lone(io_test(comparison=None)), "comparison"),
    (lone(io_test(input="a", **{"input-file": "b"})), "not both"),
    (lone(*(run_test(name=str(number)) for number in range(101))), "101 tests"),
    ({"tests.json": json.dumps({"tests": [run_test()]})}, "classroom50/tests/v1"),
    (classroom(entry("../up")), "slug"),
    (classroom(entry(due="2027-02-01T23:59:00")), "zone"),
    (classroom(entry(allowed_files=["*", " "])), "allowed_files[1]"),
    (classroom(entry(release_assets=["../x"])), "release_assets[0]"),
    (classroom(entry(release_assets=["a/x", "b/x"])), "same name"),
    (classroom(entry(runtime={"pyton": "3.12"})), "did you mean 'python'"),
    (classroom(entry(no_autograder=True)), "no_autograder"),
    (classroom(entry(pass_threshold=101)), "pass_threshold"),
])
def test_a_wrong_assignment_is_refused(gradus, assignment, words):
    assert words in run(gradus, assignment, status=2).stderr


def test_empty_and_null_texts_count_as_absent(gradus):
    test = run_test(setup=None, input="", comparison="", timeout=0, **{"exit-code": None, "expected-file": None})
    assert gradus.grade(lone(test), ANY_WORK)["score"] == 1


def test_a_file_saved_on_windows_reads_the_same(gradus):
    text = "\ufeff" + json.dumps([io_test(**{"expected-file": "want.txt"})], indent=1).replace("\n", "\r\n")
    assert gradus.grade({"tests.json": text, "want.txt": "hi\r\n"}, ANY_WORK)["score"] == 1


@pytest.mark.parametrize("test, words", [
    (io_test(expected="h\ri"), "carriage return"),
    (io_test(**{"expected-file": "marked.txt"}), "byte-order mark"),
    (io_test(comparison="regex", expected="(hi"), "can never pass"),
    (io_test(**{"expected-file": "absent.txt"}), "absent.txt is not among"),
    (io_test(**{"expected-file": "../outside.txt"}), "outside"),
    (io_test(**{"expected-file": "link.txt"}), "outside"),
    (io_test(expected="hi", **{"input-file": "absent.txt"}), "absent.txt is not among"),
    (run_test("pytest | cat", type="python"), "another command follows"),
    (run_test("pytest\n", type="python"), "ends with a newline"),
    (run_test("pytest # all", type="python"), "ends with a comment"),
])
def test_a_test_that_cannot_work_fails_alone_with_a_warning(gradus, test, words):
    gradus.write(".", {"outside.txt": "hi"})
    (gradus.write("assignment", {}) / "link.txt").symlink_to("../outside.txt")
    done = run(gradus, lone(test, run_test(name="next", points=5), **{"marked.txt": "\ufeffhi"}), "--format", "json")
    assert json.loads(done.stdout)["score"] == 5
    assert words in done.stderr


def test_a_sound_pytest_command_gets_no_warning(gradus):
    assert "flags" not in run(gradus, lone(run_test("cd . && pytest -k 'a|b #' 2>&1", type="python"))).stderr


def test_students_see_the_bundle_without_its_answers(gradus):
    tests = lone(io_test(**{"expected-file": "./alias.txt"}),
                 io_test(f"cd {BUNDLE} && find . -type f -o -type l", name="listing", expected="./data.csv"),
                 run_test(f"! touch {BUNDLE}/new", name="read-only"),
                 **{"want.txt": "hi", "data.csv": "", ".git/config": "", "class/ann/main.sh": "echo hi"})
    folder = gradus.write("assignment", tests)
    (folder / "alias.txt").symlink_to("want.txt")
    assert gradus.results(folder, "--class", folder / "class")[0]["score"] == 3


@pytest.mark.parametrize("other, files", [
    (run_test(f"test -f {BUNDLE}/1.out"), {}),
    (run_test(f"sh {BUNDLE}/all.sh"), {"all.sh": 'n=1; test -f "${0%/*}/$n.out"'}),
    (io_test(f"cat {BUNDLE}/1*", expected="hi", **{"input-file": "1.out"}), {}),
])
def test_an_answer_that_a_command_needs_stays_with_a_warning(gradus, other, files):
    tests = lone(io_test(name="first", **{"expected-file": "1.out"}), other, **{"1.out": "hi"}, **files)
    done = run(gradus, tests, "--format", "json")
    assert json.loads(done.stdout)["score"] == 2
    assert "can read 1.out" in done.stderr


def test_commands_get_the_jobs_environment(gradus):
    command = ('echo x >> "$GITHUB_OUTPUT" && touch "$RUNNER_TEMP/x" && test "$GITHUB_WORKSPACE" = "$PWD" && '
               'echo $CLASSROOM $ASSIGNMENT $MODE $GITHUB_REPOSITORY $ALLOWED_FILES ${SUBMISSION_TAG%/*} ${OWNER-none}')
    expected = 'cs1 hello individual school/cs1-hello-ann-b ["tmp"] submit none'
    assignment = classroom(entry(allowed_files=["tmp"], tests=[io_test(command, expected=expected)]))
    assert json.loads(run(gradus, assignment, "--format", "json", student="CS1-hello-Ann-B").stdout)["score"] == 1


def test_the_teacher_can_restore_and_watch_files(gradus):
    files = {".gradus/restore/check.sh": "exit 1", ".gradus/watch/Makefile": "all:"}
    result = gradus.grade(lone(run_test("sh check.sh"), **files), {"check.sh": "exit 0", "Makefile": "none:"})
    assert result["score"] == 0
    assert "Makefile" in json.dumps(result["notices"])


@pytest.mark.parametrize("received, late", [("2027-02-02T04:59:00Z", False), ("2027-02-02T04:59:01Z", True)])
def test_lateness_is_recorded_and_costs_nothing(gradus, received, late):
    assignment = classroom(entry(due="2027-02-01T23:59:00-05:00", tests=[run_test()]))
    result = gradus.grade(assignment, ANY_WORK, "--submitted-at", received)
    assert (result["score"], result["days_late"] > 0) == (1, late)


@pytest.mark.parametrize("threshold, words", [(25, "meets"), (26, "below")])
def test_the_pass_threshold_gives_a_verdict(gradus, threshold, words):
    tests = [run_test(), run_test("false", name="other", points=3)]
    result = gradus.grade(classroom(entry(pass_threshold=threshold, tests=tests)), ANY_WORK)
    assert f"{words} the pass mark of {threshold}%" in json.dumps(result["notices"])


def test_release_assets_are_kept(gradus):
    assignment = classroom(entry(release_assets=["out/plot.txt", "absent.txt"],
                                 tests=[run_test("mkdir out; echo drawn > out/plot.txt")]))
    result = gradus.grade(assignment, ANY_WORK, "--out", "graded")
    assert [path.read_text() for path in (gradus.folder / "graded").rglob("plot.txt")] == ["drawn\n"]
    assert "absent.txt" in json.dumps(result["notices"])


def test_a_scripts_totals_and_further_keys_stand(gradus):
    written = json.loads(run(gradus, classroom(entry(), **{"autograder.py": SCRIPT % ""}),
                             "--format", "classroom50").stdout)
    assert [written[key] for key in ("classroom", "score", "max-score", "owner", "note")] == [
        "cs1", 3, 9, "student", "kept"]
    assert written["tests"] == [{"test-name": "row", "passed": False, "score": 1, "max-score": 2, "hint": "look again"}]


@pytest.mark.parametrize("change, words", [
    ("open('release-body.md', 'w').write('# Well done')", "# Well done\n"),
    ("open(os.environ['GITHUB_OUTPUT'], 'a').write('summary=nearly there\\n')", "Status: nearly there\n"),
])
def test_a_script_can_word_the_release(gradus, change, words):
    assert words in run(gradus, classroom(entry(), **{"autograder.py": SCRIPT % change}), "--format", "release").stdout


@pytest.mark.parametrize("change, words", [
    ("report['score'] = 3.0", "score"),
    ("report['score'] = 10", "score"),
    ("report['assignment'] = 'other'", "assignment"),
    ("report['submission'] = 'v1'", "submit/"),
    ("report['tests'][0]['passed'] = 1", "passed"),
    ("raise SystemExit(0)", "result.json"),
    ("import atexit; atexit.register(os._exit, 7)", "status 7"),
])
def test_a_broken_script_gives_no_grade_even_with_a_planted_result(gradus, change, words):
    planted = {"schema": "classroom50/result/v1", "classroom": "cs1", "assignment": "hello", "submission": "submit/x",
               "commit": "x", "release": "x", "review": "x", "score": 9, "max-score": 9, "tests": []}
    result = gradus.grade(classroom(entry(), **{"autograder.py": SCRIPT % change}),
                          {"result.json": json.dumps(planted)}, status=3)
    assert (result["status"], result["max_score"], result["tests"]) == ("error", 0, [])
    assert words in result["error"]


def test_result_json_has_the_originals_keys_in_order(gradus):
    done = run(gradus, classroom(entry(tests=[run_test()])), "--format", "classroom50",
               "--submitted-at", "2027-02-01T10:00:00Z")
    written = json.loads(done.stdout)
    assert list(written) == ["schema", "classroom", "assignment", "assignment_type", "owner", "submission", "commit",
                             "release", "review", "datetime", "graded_at", "score", "max-score", "tests"]
    assert written["submission"] == "submit/2027-02-01T10-00-00Z-0000000"
    assert written["tests"] == [{"test-name": "check", "passed": True, "score": 1, "max-score": 1}]


def test_another_formats_scores_become_whole_without_reaching_full_marks(gradus):
    config = "tests:\n- {name: a, run: 'true', points: 4.75}\n- {name: b, run: 'false', points: 0.25}\n"
    written = json.loads(run(gradus, {"gradus.yaml": config}, "--format", "classroom50").stdout)
    assert [repr(written[key]) for key in ("score", "max-score")] == ["4", "5"]


def test_the_release_body(gradus):
    tests = [run_test(name="a|b"), io_test("echo '````'", name="fenced", expected="hi", points=3)]
    body = run(gradus, classroom(entry(tests=tests, allowed_files=["*.sh"])), "--format", "release").stdout
    assert body.startswith("### classroom50 autograde: 1/4\n\n| Test | Result | Score |\n")
    for text in ["| a\\|b | PASS | 1 / 1 |\n| fenced | FAIL | 0 / 3 |\n", "**fenced**\n\n`````\n",
                 "Status: classroom50 autograde: 1/4 (1/2 tests passed)\n", "main.sh"]:
        assert text in body


@pytest.mark.parametrize("default, own, shown", [
    (None, None, ["wanted", "printed"]),
    ("actual-only", None, ["printed"]),
    ("full", "none", []),
])
def test_failure_details_limit_what_students_see(gradus, default, own, shown):
    test = io_test(expected="zz-wanted", **{"failure-details": own})
    assignment = classroom(entry(test_defaults={"failure-details": default}, tests=[test]))
    body = run(gradus, assignment, "--format", "release", work={"main.sh": "echo zz-printed"}).stdout
    assert [word for word in ("wanted", "printed") if f"zz-{word}" in body] == shown
