"""What `gradus grade` prints in each format, how it treats a terminal, and the folder of --out."""

import contextlib
import csv
import fcntl
import io
import json
import os
import pty
import re
import subprocess
from xml.etree import ElementTree

import pytest

ASSIGNMENT = """
name: Greeting
tests:
  - {name: Greets, run: sh main.sh, input: "ann\\n", expect: hello ann, points: 0.1}
  - {name: Greets Bob, run: sh main.sh, input: "bob\\n", expect: hello bob, points: 0.2, hint: Read the name.}
  - {name: Secret, run: sh main.sh, input: "zed\\n", expect: hello zed, points: 7.7, visibility: hidden}
"""
RIGHT = {"main.sh": "read name; echo hello $name\n"}
WRONG = {"main.sh": "echo hello ann\n"}
BROKEN_ZIP = b"PK\x03\x04 cut short"
FORMATS = ["text", "json", "csv", "html", "markdown", "junit", "classroom50", "result.json", "release"]
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e]")


@pytest.fixture
def lab(gradus):
    gradus.write("lab", {"gradus.yaml": ASSIGNMENT})
    gradus.write("class/ann", RIGHT)
    gradus.write("class/bob", WRONG)
    return gradus


def grade_class(lab, *flags, **options):
    return lab.run("grade", "lab", "--class", "class", *flags, **options)


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*")
                  if path.is_file() and path.name != ".gradus-manifest")


def on_terminal(lab, *flags, env=None, stdout=None):
    """All that a terminal receives while the class is graded."""
    controller, terminal = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **(env or {})}
    received = b""
    with subprocess.Popen([lab.program, "grade", "lab", "--class", "class", *flags], cwd=lab.folder, env=environment,
                          stdout=stdout or terminal, stderr=terminal) as process:
        os.close(terminal)
        with contextlib.suppress(OSError):  # Linux reports the last writer's exit as EIO
            while chunk := os.read(controller, 4096):
                received += chunk
    os.close(controller)
    assert process.returncode == 0, received
    return received.decode().replace("\r\n", "\n")


def test_text_tells_a_student_what_went_wrong(lab):
    text = lab.run("grade", "lab", "class/bob").stdout
    assert re.search(r"✓ Greets +0.1/0.1\n", text) and re.search(r"✗ Greets Bob +0/0.2\n", text)
    assert re.search(r"│ - ?hello bob", text) and "Hint: Read the name." in text
    assert re.search(r"Score: 0.1/8 \(1.\d%\), 1 of 3 tests passed\n$", text)


def test_a_failed_build_is_told_once(lab):
    lab.write("lab", {"gradus.yaml": "build: sh build.sh" + ASSIGNMENT})
    lab.write("class/bob", {"build.sh": "echo unbalanced >&2; exit 1"})
    text = lab.run("grade", "lab", "class/bob").stdout
    assert text.count("│ unbalanced") == 1 and text.index("unbalanced") < text.index("Greets")
    assert text.count("Not run.") == 1 and "      For each of the 3 tests above:\n      Not run. " in text


def test_a_class_gets_a_line_each_and_a_summary(lab):
    lab.write("class/cy", RIGHT)
    lab.write("class", {"dee.zip": BROKEN_ZIP})
    lines = grade_class(lab, status=3).stdout.splitlines()
    assert lines[0].split() == ["ann", "8/8", "100%"]
    assert "Greets Bob: " in lines[1] and "not graded" in lines[3]
    assert lines[-2].startswith("Graded 3 of 4 submissions: mean 67.1%, median 100%")
    assert lines[-1].startswith("Not graded: dee")
    assert "Hint: Read the name." in grade_class(lab, "--verbose", status=3).stdout


def test_json_has_the_published_keys_and_clean_numbers(lab):
    right, wrong = grade_class(lab, "--format", "json").stdout.splitlines()
    assert '"score": 8, "max_score": 8,' in right
    result = json.loads(wrong)
    assert {"schema": "gradus/result/v1", "assignment": "Greeting", "submission": "bob", "status": "graded",
            "score": 0.1, "error": None, "adjustments": [], "notices": [], "trust": "sealed"}.items() <= result.items()
    test = result["tests"][1]
    assert test["summary"] in test["output"] and test["output"].endswith("Hint: Read the name.")
    [view] = lab.results("lab", "class/ann", "--student-view")
    assert (view["score"], view["hidden_tests"]) == (0.3, 1)


def test_csv_leaves_ungraded_work_blank(lab):
    lab.write("class", {"amy.zip": BROKEN_ZIP})
    rows = table(grade_class(lab, "--format", "csv", status=3).stdout)
    assert [(row["status"], row["score"], row["percent"], row["Greets Bob"]) for row in rows] == [
        ("error", "", "", ""), ("graded", "8", "100", "0.2"), ("graded", "0.1", "1.25", "0")]


def test_csv_titles_are_unique_and_no_text_is_a_formula(lab):
    lab.write("lab", {"gradus.yaml": ASSIGNMENT.replace("Secret", "score").replace("Greets Bob", "'@A1'")})
    lab.write('class/=1+1,"x";y', RIGHT)
    rows = {row["submission"]: row for row in table(grade_class(lab, "--format", "csv").stdout)}
    assert set(rows) == {"ann", "bob", "'=1+1,\"x\";y"}
    assert (rows["ann"]["score"], rows["ann"]["score (2)"], rows["ann"]["'@A1"]) == ("8", "7.7", "0.2")


def test_junit_counts_failures_and_ungraded_work(lab):
    lab.write("class", {"cy.zip": BROKEN_ZIP})
    suites = ElementTree.fromstring(grade_class(lab, "--format", "junit", status=3).stdout)
    assert [(suite.get("tests"), suite.get("failures"), suite.get("errors")) for suite in suites] == [
        ("3", "0", "0"), ("3", "2", "0"), ("1", "0", "1")]
    assert "Read the name." in suites[1].find("testcase[@name='Greets Bob']/failure").text


def test_markdown_keeps_text_as_text(lab):
    lab.write("lab", {"gradus.yaml": ASSIGNMENT.replace("Greets Bob", "'a|b <i> [x](y)'")})
    lab.write("class/bob", {"main.sh": "echo '````'; echo '<script>'"})
    text = lab.run("grade", "lab", "class/bob", "--format", "markdown").stdout
    assert "| a\\|b &lt;i&gt; \\[x\\](y) | fail |" in text
    assert "<script>" in text and "<script>" not in re.sub(r"(?ms)^(`{5,})\w+$.*?^\1$", "", text)


@pytest.mark.parametrize("name", FORMATS)
def test_no_control_character_gets_out(lab, name):
    noise = "\\033]0;x\\007\\177\\302\\233\\342\\200\\256\\377\\000\\r]]><&\\357\\277\\277"
    lab.write("class/e\x1b[2J\x7f\x9b\u202e\n<&\"", {"main.sh": f"printf '{noise}'; printf '{noise}' >&2"})
    lab.write("lab", {"gradus.yaml": ASSIGNMENT.replace("Greets Bob", '"G\\e[1m\\x7f\\x9b"')})
    for flags in [], ["--verbose"]:
        done = subprocess.run([lab.program, "grade", "lab", "--class", "class", "--format", name, *flags],
                              cwd=lab.folder, capture_output=True, check=True)
        assert done.stdout and not CONTROL.search((done.stdout + done.stderr).decode())
    if name == "junit":
        assert len(ElementTree.fromstring(done.stdout)) == 3


@pytest.mark.parametrize("name", FORMATS)
def test_the_student_view_hides_hidden_tests(lab, name):
    text = grade_class(lab, "--format", name, "--student-view", "--verbose", "--out", "graded").stdout
    text += "".join((lab.folder / "graded" / path).read_text() for path in files_in(lab.folder / "graded"))
    assert "Greets" in text and "Secret" not in text and "zed" not in text
    assert "Hidden: 1 more test," in text


def test_the_release_body_is_always_the_students_view(lab):
    text = lab.run("grade", "lab", "class/bob", "--format", "release").stdout
    assert "Greets" in text and "Secret" not in text


def test_the_progress_bar_leaves_no_trace_on_a_shared_terminal(lab):
    received = on_terminal(lab, "--color", "never")
    assert "] 0/2" in received and "] 1/2" in received
    screen = "\n".join(line.split("\r\x1b[K")[-1] for line in received.split("\n"))
    assert screen == grade_class(lab).stdout


def test_the_progress_bar_needs_a_terminal_and_stays_off_stdout(lab):
    with open(lab.folder / "stdout", "wb") as stdout:
        assert "] 1/2" in on_terminal(lab, stdout=stdout)
    piped = grade_class(lab)
    assert (lab.folder / "stdout").read_text() == piped.stdout and piped.stderr == ""


@pytest.mark.parametrize("flags, env, coloured", [
    ([], {}, True),
    ([], {"NO_COLOR": "1"}, False),
    ([], {"TERM": "dumb"}, False),
    (["--color", "never"], {}, False),
    (["--color", "always"], {"NO_COLOR": "1"}, True),
])
def test_colour_follows_the_terminal(lab, flags, env, coloured):
    assert ("\x1b[32m" in on_terminal(lab, *flags, env=env)) == coloured


def test_out_holds_scores_and_results(lab):
    done = grade_class(lab, "--out", "graded/lab1", "--format", "json", "--color", "always")
    out = lab.folder / "graded/lab1"
    assert files_in(out) == ["index.html", "results/ann.html", "results/ann.json", "results/ann.txt",
                             "results/bob.html", "results/bob.json", "results/bob.txt", "scores.csv"]
    assert [row["score"] for row in table((out / "scores.csv").read_text())] == ["8", "0.1"]
    assert (out / "results/ann.json").read_text() + (out / "results/bob.json").read_text() == done.stdout
    feedback = (out / "results/bob.txt").read_text()
    assert "Read the name." in feedback and "Secret" not in feedback and "\x1b" not in feedback


def test_out_keeps_artifacts(gradus):
    entry = {"slug": "plot", "name": "Plot", "mode": "individual", "autograder": "default",
             "release_assets": ["plot.txt"],
             "tests": [{"name": "draws", "type": "run", "run": "echo line > plot.txt", "points": 1}]}
    gradus.write("lab", {
        "classroom.json": json.dumps(
            {"schema": "classroom50/classroom/v1", "name": "C", "short_name": "cs1", "org": "school"}),
        "assignments.json": json.dumps({"schema": "classroom50/assignments/v1", "assignments": [entry]})})
    gradus.write("class/ann", RIGHT)
    assert gradus.results("lab", "--class", "class", "--out", "graded")[0]["artifacts"] == ["plot.txt"]
    assert (gradus.folder / "graded/results/ann/plot.txt").read_text() == "line\n"


def test_out_gives_every_student_a_safe_name_of_their_own(lab):
    names = ["ANN", "ann.json", "a:b", "a_b", "x" * 250, "x" * 251, "new\nline"]
    for name in names:
        lab.write(f"class/{name}", RIGHT)
    grade_class(lab, "--out", "graded")
    paths = list((lab.folder / "graded/results").glob("*.json"))
    assert len({path.name.lower() for path in paths}) == len(names) + 2
    assert all(re.fullmatch(r"[\w.~]+", path.name) for path in paths)
    assert json.loads((lab.folder / "graded/results/a_b.json").read_text())["submission"] == "a_b"


def test_out_inside_the_class_is_no_student(lab):
    for _ in range(2):
        assert len(lab.results("lab", "--class", "class", "--out", "class/graded")) == 2


@pytest.mark.parametrize("path", ["scores.csv", "results", "results/bob.txt"])
def test_out_refuses_to_replace_a_foreign_file(lab, path):
    out = lab.write("graded", {path: "mine"})
    done = grade_class(lab, "--out", "graded", status=2)
    assert done.stdout == "" and f"graded/{path}" in done.stderr
    assert files_in(out) == [path] and (out / path).read_text() == "mine"


def test_out_must_be_writable(lab):
    done = grade_class(lab, "--out", "lab/gradus.yaml/graded", status=2)
    assert done.stdout == "" and "cannot write to" in done.stderr


def test_out_is_for_one_run_at_a_time(lab):
    folder = os.open(lab.write("graded", {}), os.O_RDONLY)
    fcntl.flock(folder, fcntl.LOCK_EX)
    assert "another gradus" in grade_class(lab, "--out", "graded", status=2).stderr
    os.close(folder)


def test_regrading_one_student_loses_no_grade(lab):
    grade_class(lab, "--out", "graded")
    out = lab.folder / "graded"
    before = {name: (out / name).read_text() for name in ["scores.csv", "results/ann.json", "results/ann.txt"]}
    lab.write("class/bob", RIGHT)
    assert "scores.earlier-1.csv" in lab.run("grade", "lab", "class/bob", "--out", "graded").stderr
    lab.run("grade", "lab", "class/bob", "--out", "graded")
    before["scores.earlier-1.csv"] = before.pop("scores.csv")
    assert {name: (out / name).read_text() for name in before} == before
    assert grade_class(lab, "--out", "graded").stderr == ""
    assert [row["score"] for row in table((out / "scores.csv").read_text())] == ["8", "8"]


def test_a_rerun_keeps_edits(lab):
    grade_class(lab, "--out", "graded")
    out = lab.write("graded", {"scores.csv": "edited", "results/bob.txt": "see me", "results/notes.txt": "mine"})
    done = lab.run("grade", "lab", "class/ann", "--out", "graded")
    assert files_in(out) == ["index.earlier-1.html", "index.html", "results/ann.html", "results/ann.json",
                             "results/ann.txt", "results/bob.html", "results/bob.json", "results/bob.txt",
                             "results/notes.txt", "scores.csv", "scores.edited-1.csv"]
    assert (out / "scores.edited-1.csv").read_text() == "edited" and "scores.edited-1.csv" in done.stderr
    assert [row["submission"] for row in table((out / "scores.csv").read_text())] == ["ann"]
