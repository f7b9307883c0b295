"""Gradescope autograders, run unchanged, and results.json in both directions."""

import json
import os
import re
import zipfile

import pytest

WORK = {"answer.txt": "42\n"}
ONE_POINT = """echo '{"tests": [{"score": 1, "max_score": 1}]}' > /autograder/results/results.json\n"""
COPY = "#!/bin/sh\necho chatter\ncp source/canned.json results/results.json\n"


def script(body):
    return {"run_autograder": "#!/bin/bash\n" + body}


def canned(results):
    text = results if isinstance(results, (str, bytes)) else json.dumps(results)
    return {"run_autograder": COPY, "canned.json": text}


def written(gradus, assignment, *arguments, **options):
    folders = gradus.write("assignment", assignment), gradus.write("student", WORK)
    return gradus.run("grade", *folders, *arguments, **options).stdout


def test_layout_and_a_meaningless_exit_status(box):
    result = box.grade(script(
        'set -e; [ "$PWD $0 $# $(id -u)" = "/autograder /autograder/run_autograder 0 0" ]\n'
        "cmp run_autograder source/run_autograder; touch source/new submission/new\n"
        "grep -q 42 /autograder/submission/answer.txt; echo hello; grep -q hello results/stdout\n"
        f"sleep 500 &\n{ONE_POINT}exit 3\n"), WORK, "--limit", "time=20s")
    assert (result["score"], result["max_score"], result["trust"]) == (1, 1, "trusted")


@pytest.mark.parametrize("folder", ["", "hw1/"])
@pytest.mark.parametrize("start, ending", [("", "\n"), ("\ufeff", "\r\n")])
def test_zip_without_execute_bits(gradus, folder, start, ending):
    files = {"run_autograder": "#!/usr/bin/env bash\ncd source\n./grade\n", "grade": "#!/bin/sh\n" + ONE_POINT}
    with zipfile.ZipFile(gradus.folder / "hw.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(folder + name, start + text.replace("\n", ending))
        archive.writestr("__MACOSX/._x", "")
    [result] = gradus.results("hw.zip", gradus.write("student", WORK))
    assert (result["assignment"], result["score"]) == ("hw", 1)


def test_damaged_zip_is_refused(gradus):
    (gradus.folder / "hw.zip").write_bytes(b"PK\3\4 no more")
    assert "hw.zip: " in gradus.run("grade", "hw.zip", gradus.write("student", WORK), status=2).stderr


def test_metadata(gradus):
    python = ("#!/usr/bin/env python3\nimport json\n"
              "json.dump({'score': 1, 'extra_data': json.load(open('submission_metadata.json'))},"
              " open('results/results.json', 'w'))\n")
    data = gradus.grade({"run_autograder": python}, WORK, "--due", "2026-03-01T12:00:00Z", "--submitted-at",
                        "2026-03-01T17:15:00Z", env={"TZ": "PST8"})["extra_data"]
    assert data["created_at"] == "2026-03-01T09:15:00.000000-08:00"
    assert data["assignment"]["due_date"] == "2026-03-01T04:00:00.000000-08:00"
    assert data["assignment"]["total_points"] == "0.0"
    assert [(u["name"], u["assignment"]["due_date"]) for u in data["users"]] == [
        ("student", data["assignment"]["due_date"])]
    assert (data["submission_method"], data["previous_submissions"]) == ("upload", [])


@pytest.mark.parametrize("test, status, score, maximum", [
    ({"score": 3, "max_score": 2}, "pass", 4, 3),
    ({"score": 0.5, "max_score": 2, "status": "passed"}, "partial", 1.5, 3),
    ({"score": -2}, "fail", -1, 1),
    ({"score": None, "max_score": 2, "name": None, "output": None, "visibility": None}, "fail", 1, 3),
    ({"score": "2", "max_score": "2.0", "number": 1.2}, "pass", 3, 3),
    ({"status": "failed"}, "fail", 1, 1),
    ({}, "pass", 1, 1),
])
def test_scores(gradus, test, status, score, maximum):
    result = gradus.grade(canned({"score": None, "tests": [test, {"score": 1, "max_score": 1}]}), WORK)
    assert (result["tests"][0]["status"], result["score"], result["max_score"]) == (status, score, maximum)


@pytest.mark.parametrize("assignment, cause", [
    (script("echo broke here"), "results/results.json was not created"),
    (canned('{"score": '), "not valid JSON"),
    (canned(""), "empty"),
    (canned({"tests": []}), "score: is needed"),
    (canned({"tests": [{"score": 1, "visibility": "hiden"}]}), "tests[0].visibility"),
    ({"run_autograder": "#!/usr/bin/env no-such-language\n"}, "'no-such-language', which is not installed"),
    (script("zig build\n" + ONE_POINT), "'zig', which"),
    ({**script("cd source; bash go.sh\n" + ONE_POINT), "go.sh": "zig build\n"}, "'zig', which"),
])
def test_not_graded(gradus, assignment, cause):
    result = gradus.grade(assignment, WORK, status=3)
    assert result["status"] == "error" and cause in result["error"]


def test_log_of_a_failure_is_for_staff(gradus):
    assert "broke here" in written(gradus, script("echo broke here"), status=3)
    assert "broke here" not in written(gradus, script("echo broke here"), "--student-view", status=3)


@pytest.mark.parametrize("before, maximum", [("", 0), (ONE_POINT, 1)])
def test_overrun_scores_zero(gradus, before, maximum):
    result = gradus.grade(script(before + "sleep 100"), WORK, "--limit", "time=1s")
    assert (result["status"], result["score"], result["max_score"]) == ("graded", 0, maximum)
    assert result["tests"][0]["status"] == "timeout"


def test_what_a_student_prints_costs_no_grade(gradus):
    flood = b"x" * 9_000_000
    result = gradus.grade(canned(b'{"tests": [{"score": 1, "output": "\xff\\u0000\\udc80\\ud83d\\ude00\\\\u0000"},'
                                 b'{"score": 1, "output": "' + flood + b'"}]}'), WORK)
    assert result["score"] == 2
    assert "\ufffd\ufffd\ufffd\U0001f600\\u0000" in result["tests"][0]["output"]
    assert len(result["tests"][1]["output"]) < 100_000


@pytest.mark.parametrize("due, names, log", [("2999-01-01", ["a"], False), ("2001-01-01", ["a", "b"], True)])
def test_student_view(gradus, due, names, log):
    tests = [{"name": "a", "score": 1, "visibility": "visible", "extra_data": {"key": "secret"}},
             {"name": "b", "score": 1, "visibility": "after_due_date"},
             {"name": "c", "score": 1, "visibility": "after_published"}, {"name": "d", "score": 1}]
    assignment = canned({"visibility": "hidden", "stdout_visibility": "after_due_date", "tests": tests})
    view = gradus.grade(assignment, WORK, "--student-view", "--due", due)
    assert ([test["name"] for test in view["tests"]], view["score"]) == (names, None)
    assert ("chatter" in view["output"]) == log and "secret" not in json.dumps(view)
    assert "Score: not shown" in written(gradus, assignment, "--student-view", "--due", due)


def test_stdout_is_for_staff_by_default(gradus):
    assert "chatter" in gradus.grade(canned({"score": 1}), WORK)["output"]
    view = gradus.grade(canned({"score": 1}), WORK, "--student-view")
    assert (view["output"], view["score"]) == ("", 1)


@pytest.mark.parametrize("form, source, text", [
    ("text", "<b>a</b>\r\n\x1b[1m", "<b>a</b>\n\\x1b[1m"),
    ("html", "<p>a\n <b>é</b> &amp; 1 < 2</p><script>x()</script><ul><li>c<li><a href=u>d</a></ul>",
     "a é & 1 < 2\n- c\n- d (u)"),
    ("html", "<table><tr><td>a<td>b<tr><td>c<td>d</table><pre>e\n  f</pre>", "a | b\nc | d\ne\n  f"),
    ("simple_format", "in <module>\n  <i>b</i><br>c", "in <module>\n  b\nc"),
    ("md", "# a <img src=x onerror=y>", "# a <img src=x onerror=y>"),
    ("ansi", "\x1b[1;31mred\x1b[0m\x1b]0;title\x07\x08", "red\\x08"),
])
def test_text_formats(gradus, form, source, text):
    assignment = canned({"test_output_format": form, "test_name_format": "html",
                         "tests": [{"name": "<b>T</b>", "score": 0, "max_score": 1, "output": source}]})
    [test] = gradus.grade(assignment, WORK)["tests"]
    assert (test["name"], test["output"]) == ("T", "Output:\n" + text)
    assert not re.search(r"<img|x\(\)|<b>a|\x1b", written(gradus, assignment, "--format", "html"))


def test_round_trip(gradus):
    results = {
        "score": 7.5, "output": "<b>Hi</b>\n", "visibility": "after_published", "stdout_visibility": "visible",
        "execution_time": 3, "extra_data": {"a": 1}, "test_output_format": "md",
        "leaderboard": [{"name": "Time", "value": 2.5, "order": "asc"}],
        "tests": [{"name": "<i>a</i>", "name_format": "html", "score": 1, "max_score": 2, "number": "1.1",
                   "status": "passed", "tags": ["x"], "output": "*b*", "extra_data": {"c": 2}},
                  {"output": "\x1b[1mb", "output_format": "ansi", "visibility": "hidden"}]}
    assert json.loads(written(gradus, canned(results), "--format", "results.json")) == results
    result = gradus.grade(canned(results), WORK)
    assert (result["score"], result["max_score"], result["leaderboard"]) == (7.5, 2, results["leaderboard"])
    assert (result["tests"][0]["number"], result["tests"][0]["tags"]) == ("1.1", ["x"])


def test_any_result_as_results_json(gradus):
    config = {"due": "2026-01-01", "late": {"per_day": "10%"}, "tests": [
        {"name": "a", "run": "cat answer.txt", "expect": "42", "points": 10, "visibility": "after_due"},
        {"name": "b", "run": "echo '<b>'", "expect": "no", "hint": "Think"}]}
    results = json.loads(written(gradus, {"gradus.yaml": json.dumps(config)}, "--format", "gradescope",
                                 "--submitted-at", "2026-01-02 12:00"))
    assert results["score"] == 9
    assert [(t["score"], t["max_score"], t["visibility"]) for t in results["tests"]] == [
        (-1, 0, "visible"), (10, 10, "after_due_date"), (0, 1, "visible")]
    assert "Hint: Think" in results["tests"][2]["output"]


def test_details_for_staff_stay_out_of_results_json(gradus):
    tests = {"gradus.yaml": json.dumps({"tests": [{"name": "a", "run": "echo $((6 * 707)); sleep 60"}]})}
    assert "4242" in written(gradus, tests, "--limit", "time=1s")
    assert "4242" not in written(gradus, tests, "--limit", "time=1s", "--format", "gradescope")


def test_overrun_is_a_zero_in_a_gradebook(gradus):
    gradus.write("class", {"ann/a": "", "bob/slow": ""})
    (gradus.folder / "canvas.csv").write_text(
        "Student,ID,SIS User ID,SIS Login ID,Section,hw (7)\n    Points Possible,,,,,10\n"
        "Ann,1,,ann,A,\nBob,2,,bob,A,\n")
    gradus.write("hw", script("[ -e submission/slow ] && sleep 60\n" + ONE_POINT))
    gradus.run("grade", "hw", "--class", "class", "--roster", "canvas.csv", "--out", "out", "--limit", "time=2s")
    lines = (gradus.folder / "out/gradebook.csv").read_text().splitlines()
    assert [float(line.split(",")[-1]) for line in lines[2:]] == [10, 0]


def test_a_failure_is_written_with_no_score_and_no_log(gradus):
    results = json.loads(written(gradus, script("echo secret"), "--format", "gradescope", status=3))
    assert sorted(results) == ["output", "output_format"] and "secret" not in results["output"]


RUN_TESTS = """\
import json, subprocess, unittest

def as_learner(*command):
    return subprocess.run(["runuser", "-u", "learner", "--", *command], capture_output=True, text=True)

class Tests(unittest.TestCase):
    def test_doubles(self):
        self.assertEqual(as_learner("python3", "submission/double.py", "4").stdout, "8\\n")
    def test_key_is_out_of_reach(self):
        self.assertIn("Permission denied", as_learner("cat", "source/run_tests.py").stderr)
    def test_has_a_home(self):
        self.assertEqual(as_learner("touch", "/home/learner/a", "submission/a").returncode, 0)
    def test_su(self):
        self.assertEqual(subprocess.getoutput("su learner -c whoami"), "learner")

tests = [{"name": case.id(), "score": int(case.run().wasSuccessful()), "max_score": 1}
         for case in unittest.defaultTestLoader.loadTestsFromTestCase(Tests)]
json.dump({"tests": tests}, open("results/results.json", "w"))
"""
PROTECT = "chmod 700 source\nchown -R learner submission\npython3 source/run_tests.py\n"
DOUBLE = {"double.py": "import sys\nprint(2 * int(sys.argv[1]))\n"}


@pytest.mark.parametrize("setup, run", [
    ("adduser --disabled-password --gecos '' learner\n", ""),
    ("# useradd other\nuseradd -ms /bin/bash \\\n  learner && echo done\n", ""),
    ("adduser learner\n", "useradd -m learner || exit\n"),
    ("", "adduser --disabled-password --gecos '' learner\n"),
])
def test_autograder_that_drops_to_a_user(box, setup, run):
    assignment = {"setup.sh": setup, "run_tests.py": RUN_TESTS, **script(run + PROTECT)}
    result = box.grade(assignment, DOUBLE, status=None)
    if box.user or (os.geteuid() != 0 and result["error"]):
        assert result["status"] == "error"
        assert re.search("run_autograder uses .*uidmap.*/etc/subuid.*root", result["error"])
    else:
        assert [test["status"] for test in result["tests"]] == ["pass"] * 4


def test_leaderboards_in_the_class_report(gradus):
    gradus.write("class", {"ann/n": "5", "bob/n": '"<i>"', "cy/n": "20"})
    gradus.write("hw", script("""n=$(cat submission/n); cat > results/results.json <<END
{"score": 1, "leaderboard": [{"name": "Most", "value": $n}, {"name": "Least", "value": $n, "order": "asc"}]}
END
"""))
    page = gradus.run("grade", "hw", "--class", "class", "--format", "html").stdout
    assert re.findall(r": <bdi>(.*)</bdi></", page) == ["Most", "20", "5", "&lt;i&gt;", "Least", "5", "20", "&lt;i&gt;"]


def test_members_of_a_group_are_in_the_metadata(gradus):
    gradus.write("export", {"submission_7/a": "", "submission_metadata.yml": (
        "submission_7:\n  :submitters:\n  - {':name': Ann, ':sid': '01', ':email': a@example.org}\n"
        "  - {':name': Bob, ':email': b@example.org}\n  :created_at: 2026-04-26 17:34:00.000000000 Z\n")})
    gradus.write("hw", script("""echo '{"score": 1, "extra_data":' "$(cat *.json)}" > results/results.json\n"""))
    [result] = gradus.results("hw", "--class", "export", env={"TZ": "UTC"})
    data = result["extra_data"]
    assert [(u["name"], u["email"], u["sid"]) for u in data["users"]] == [
        ("Ann", "a@example.org", "01"), ("Bob", "b@example.org", None)]
    assert (data["assignment"]["group_size"], data["created_at"]) == (2, "2026-04-26T17:34:00.000000+00:00")


@pytest.mark.parametrize("ann, bob, grades, note", [
    ({"score": 7.5}, {"score": 0}, [7.5, 0], "reports no maximum: 2"),
    ({"tests": [{"score": 2, "max_score": 2}]}, {"tests": [{"score": 4, "max_score": 5}]}, [4, 8], "is lower: 1"),
    ({"score": 1}, {"tests": [{"score": 5, "max_score": 5}]}, [2, 10], "is lower: 1"),
])
def test_a_gradebook_has_one_maximum_for_the_class(gradus, ann, bob, grades, note):
    gradus.write("class", {"ann/report": json.dumps(ann), "bob/report": json.dumps(bob)})
    (gradus.folder / "canvas.csv").write_text(
        "Student,ID,SIS User ID,SIS Login ID,Section,hw (7)\n    Points Possible,,,,,10\n"
        "Ann,1,,ann,A,\nBob,2,,bob,A,\n")
    gradus.write("hw", script("cp submission/report results/results.json"))
    done = gradus.run("grade", "hw", "--class", "class", "--roster", "canvas.csv", "--out", "out")
    lines = (gradus.folder / "out/gradebook.csv").read_text().splitlines()
    assert [float(line.split(",")[-1]) for line in lines[2:]] == grades and note in done.stderr


def test_a_score_with_no_maximum_is_shown_alone(gradus):
    assert "Score: 7.5\n" in written(gradus, canned({"score": 7.5}))


def test_printing_more_than_the_disk_holds_costs_no_grade(gradus):
    flood = ("for _ in {1..6}; do yes | head -c 20M\n"
             "while [ $(stat -c %s results/stdout) -gt 17000000 ]; do sleep 0.05; done; done\n")
    assert gradus.grade(script(flood + ONE_POINT), WORK, "--limit", "disk=64M", "--limit", "time=30s")["score"] == 1


@pytest.mark.parametrize("code, is_named", [("import os, absent_kit", True), ("from absent_kit.a import b", True),
                                            ("print(\"No module named 'absent_kit'\")", False)])
def test_a_missing_import_is_named_if_it_is_the_teachers(gradus, code, is_named):
    result = gradus.grade({"run_autograder": f"#!/usr/bin/env python3\n{code}\n"}, WORK, status=3)
    assert ("no module 'absent_kit'" in result["error"]) == is_named


def test_a_huge_integer_costs_no_grade(gradus):
    assert gradus.grade(canned({"score": 3, "leaderboard": [{"name": "n", "value": 10 ** 25}]}), WORK)["score"] == 3
