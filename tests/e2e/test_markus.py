"""MarkUs's scripts and settings, and its two kinds of result."""

import json
import zipfile
from xml.etree import ElementTree

import pytest

WORK = {"answer.txt": "42\n"}
XML = """#!/bin/sh
say() { echo "<test><name>$1</name><actual>$3</actual><expected>secret</expected>
<marks_earned>$2</marks_earned><marks_total>1</marks_total><status>pass</status></test>"; }
"""
JSON = """#!/bin/sh
say() { printf '{"name": "%s", "output": "%s", "marks_earned": %s, "marks_total": 1, "status": "pass"}' \
"$1" "$3" "$2"; }
"""


def group(script, category="instructor", extra_info=None, **keys):
    return {"script_files": [script], "category": category.split(), "extra_info": extra_info or {}, **keys}


def settings(*groups, tester="custom", **keys):
    return json.dumps({"testers": [{"tester_type": tester, "test_data": groups, **keys}]})


def marks(result):
    return [(test["name"], test["score"]) for test in result["tests"]]


def test_teachers_files_stay_as_they_are(box):
    tidy = "echo 0 > key; rm -f key 2.sh; mv data old; echo 0 > data/key; echo new > data/new; echo 1 > shared\n"
    result = box.grade({
        "1.sh": XML + "sh tidy.sh", "key": "7", "data/key": "8",
        "2.sh": XML + 'say "$(cat key data/key data/new) $(cat shared) $# $2" 1'}, {"tidy.sh": tidy, "key": "mine"})
    assert marks(result) == [("78new 1 5 no-api-key", 1)]


def test_timeout_keeps_records_and_logs_are_for_staff(gradus):
    assignment = {"a.sh": XML + "say first 1; echo oops >&2; sleep 60", "b.sh": XML + "say second 1"}
    result = gradus.grade(assignment, WORK, "--limit", "time=1s", "--out", "out")
    assert (marks(result), result["incomplete"]) == ([("first", 1), ("second", 1)], True)
    kept = gradus.folder / "out/results/student"
    log = ElementTree.parse(kept / "output.txt").getroot()
    assert [(s.findtext("file_name"), s.findtext("test/expected")) for s in log] == [
        ("a.sh", "secret"), ("b.sh", "secret")]
    assert (kept / "errors.txt").read_text() == "oops\n"
    assert "output.txt" not in (gradus.folder / "out/results/student.html").read_text()


def test_script_saved_on_windows(gradus):
    folder = gradus.write("lab", {"a.sh": "\ufeff" + (XML + "say a 1\n").replace("\n", "\r\n")})
    (folder / "a.sh").chmod(0o755)
    assert marks(gradus.results(folder, gradus.write("ann", WORK))[0]) == [("a", 1)]


def test_missing_interpreter_is_no_zero(gradus):
    result = gradus.grade({"a": "#!/usr/bin/env no-such-language\n"}, WORK, status=None)
    assert "no-such-language" in result["error"]


@pytest.mark.parametrize("name", ["check.sh", "check"])
def test_upload_is_repaired(gradus, name):
    with zipfile.ZipFile(gradus.folder / "ann.zip", "w") as upload:
        upload.writestr("lab1/Answer.txt", "42\n")
    [result] = gradus.results(gradus.write("lab", {name: XML + 'say "$(cat answer.txt)" 1'}), "ann.zip")
    assert marks(result) == [("42", 1)]


@pytest.mark.parametrize("flags, names, shown", [
    ([], ["staff", "both", "open"], ["open"]), (["--student-run"], ["both", "open"], ["both", "open"])])
def test_categories_and_who_sees_output(gradus, flags, names, shown):
    files = {name: JSON + f"say {name} 1 out-{name}; echo err-{name} >&2" for name in ["staff", "both", "open"]}
    files["test_settings.json"] = settings(
        group("staff", "admin"),
        group("both", "student instructor", {"display_output": "instructors_and_student_tests"}),
        group("open", "student instructor", {"display_output": "instructors_and_students"}))
    result = gradus.grade(files, WORK, "--student-view", *flags)
    assert [test["name"] for test in result["tests"]] == names
    for stream in ["out", "err"]:
        assert [name for name in names if f"{stream}-{name}" in json.dumps(result)] == shown


def test_export_layout_with_every_field(gradus):
    note = {"filename": "answer.txt", "content": "Why?", "line_start": 1}
    fields = [{"annotations": [note]}, {"tags": [{"name": "neat"}]}, {"overall_comment": "Old"},
              {"overall_comment": "Good"}, {"extra_marks": [{"mark": 5, "description": "Early", "unit": "points"}]}]
    info = {"name": "One", "criterion": "Works", "test_group_id": 9}
    top = "automated-test-config-files/automated-test-"
    result = gradus.grade({
        "criteria.yml": "Works:\n  type: flexible\n  max_mark: 10.0\nStyle:\n  max_mark: 2\n",
        top + "files/a": JSON + 'say "$MARKUS_GROUP" 1; cat fields; echo one > notes.txt',
        top + "files/b": JSON + "say b 0; say c 0; echo two > notes.txt; echo noise",
        top + "files/c": "#!/bin/sh\n", top + "files/fields": "".join(map(json.dumps, fields)),
        top + "specs.json": settings(
            group("a", extra_info=info, feedback_file_names=["notes.txt", "absent.txt"]),
            group("b", extra_info={"criterion": "Works"}), group("c", extra_info={"criterion": "Style"})),
    }, WORK, "--out", "out")
    assert (marks(result), result["max_score"]) == ([("student", 1), ("b", 0), ("c", 0)], 3)
    assert [test["part"] for test in result["tests"]] == ["One", "b", "b"]
    assert {name: c["mark"] for name, c in result["markus"]["criteria"].items()} == {
        "Works": 3.33, "Style": None}
    assert (gradus.folder / "out/results/student/notes.txt").read_text() == "one\n"
    told = (gradus.folder / "out/results/student.txt").read_text()
    assert all(words in told for words in ["Why?", "Good", "Early", "absent.txt was not created"])

    first, second, third = json.loads(
        gradus.run("grade", "assignment", "student", "-f", "markus-json").stdout)["test_groups"]
    assert (first["extra_info"], first["annotations"], first["tags"]) == (info, [note], [{"name": "neat"}])
    assert (first["overall_comment"], first["malformed"], first["feedback"][0]["filename"]) == (
        "Good", None, "notes.txt")
    assert "noise" in second["malformed"] and len(second["tests"]) == 2 and third["tests"] == []


@pytest.mark.parametrize("text, words", [
    (settings(group("a"), tester="jupyter"), "no 'jupyter' tester"),
    (settings(group("gone", "student")), "no file 'gone'"),
    (settings(), "test_data: must not be empty"),
    (settings(group("a", extra_info={"display_output": "all"})), "display_output"),
    (settings(group("a"), env_data={"pip_requirements_file": "r.txt"}), "no file 'r.txt'"),
    ("{", "test_settings.json")])
def test_wrong_settings_are_refused(gradus, text, words):
    folders = gradus.write("lab", {"test_settings.json": text, "a": JSON}), gradus.write("ann", WORK)
    assert words in gradus.run("grade", *folders, status=2).stderr


def test_settings_may_be_named_and_declare_packages(gradus):
    gradus.write("lab", {"a": JSON + "say a 1", "test_settings.json": settings(
        group("a"), env_data={"pip_requirements": "no-such-package==1.0"})})
    done = gradus.run("grade", "lab/test_settings.json", gradus.write("ann", WORK), status=None)
    assert "gradus env build" in done.stdout + done.stderr


def test_scripts_of_another_format_are_not_tests(gradus):
    native = "tests:\n  - {name: own, run: 'true', points: 1}\n"
    assert marks(gradus.grade({"gradus.yaml": native, "a.sh": XML + "say a 1"}, WORK)) == [("own", 1)]
    assert "--student-run" in gradus.run("grade", "assignment", "student", "--student-run", status=2).stderr


@pytest.mark.parametrize("name, status, words", [
    ("autograder.py", 2, "no assignment found"), ("build", 0, "Is it the right folder?")])
def test_a_script_that_gives_no_marks_is_questioned(gradus, name, status, words):
    folders = gradus.write("lab", {name: "#!/bin/sh\n"}), gradus.write("ann", WORK)
    assert words in gradus.run("grade", *folders, status=status).stderr


@pytest.mark.parametrize("output_format", ["markus-xml", "markus-json"])
@pytest.mark.parametrize("total, score", [({}, 3.5), ({"score": 2}, 2)])
def test_any_result_reads_back_with_its_score(gradus, output_format, total, score):
    tests = [{"name": "a <&> b", "score": earned, "max_score": 2, "output": "</test>"} for earned in (2, 1.5)]
    gradus.write("other", {"run_autograder": "#!/bin/sh\ncp source/r results/results.json\n",
                           "r": json.dumps({"tests": tests, **total})})
    text = gradus.run("grade", "other", gradus.write("ann", WORK), "-f", output_format).stdout
    if output_format == "markus-json":
        text = "".join(map(json.dumps, json.loads(text)["test_groups"][0]["tests"]))
    else:
        assert ElementTree.fromstring(f"<all>{text}</all>").findtext("test/name") == "a <&> b"
    result = gradus.grade({"test_settings.json": settings(group("a")), "a": "cat tests.json", "tests.json": text}, WORK)
    assert (result["score"], result["max_score"]) == (score, 4)


def test_a_class_is_one_xml_document(gradus):
    gradus.write("lab", {"a.sh": XML + "say a 1"})
    gradus.write("class", {"ann/answer.txt": "1", "bob/answer.txt": "2"})
    runs = ElementTree.fromstring(gradus.run("grade", "lab", "--class", "class", "-f", "markus-xml").stdout)
    assert [(run.findtext("submission"), run.findtext("test/marks_earned")) for run in runs] == [
        ("ann", "1"), ("bob", "1")]


def test_exported_to_gradescope(gradus):
    gradus.write("lab", {"a.sh": XML + 'say "$(cat answer.txt)" 1'})
    gradus.run("export", "gradescope", "lab", "--out", "lab.zip")
    assert "run_autograder" in zipfile.ZipFile(gradus.folder / "lab.zip").namelist()
    [result] = gradus.results("lab.zip", gradus.write("ann", WORK))
    assert (result["score"], result["max_score"]) == (1, 1)
