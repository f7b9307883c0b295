"""Assignments that declare an environment, graded while none is built."""

import io
import json
import shlex
import zipfile

import pytest

ALARM = "DO NOT USE THESE SCORES"


@pytest.fixture(autouse=True)
def no_environments(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


def native(run="true", **environment):
    return {"gradus.yaml": json.dumps({"environment": environment, "tests": [{"run": run}]})}


def classroom(setup="true", **entry):
    test = {"name": "t", "type": "run", "setup": setup, "run": "true", "points": 1}
    assignment = {"slug": "lab", "name": "Lab", "mode": "individual", "tests": [test], **entry}
    return {"assignments.json": json.dumps({"schema": "classroom50/assignments/v1", "assignments": [assignment]})}


def github(setup):
    return {".github/classroom/autograding.json": json.dumps({"tests": [{"name": "t", "setup": setup, "run": "true"}]})}


def gradescope(setup):
    return {"setup.sh": setup, "run_autograder": """echo '{"score": 1}' > results/results.json"""}


def grade(gradus, assignment, *flags, student=None, status=0):
    gradus.write("lab", assignment), gradus.write("ann", student or {"a": ""})
    done = gradus.run("grade", "lab", "ann", "--format", "json", *flags, status=status)
    return json.loads(done.stdout), done.stderr


def test_one_warning_and_a_staff_notice_name_the_command(gradus):
    gradus.write("Ann's lab", classroom(runtime={"apt": ["absent-one", "make", "absent-one", "not a name"]}))
    gradus.write("class", {"ann/a": "", "bob/a": ""})
    arguments = "grade", "Ann's lab", "--assignment", "lab", "--class", "class", "--format", "json"
    done = gradus.run(*arguments)
    [warning] = [line for line in done.stderr.splitlines() if "env build" in line]
    command = warning.split("`")[1]
    assert shlex.split(command) == ["gradus", "env", "build", "Ann's lab", "--assignment", "lab"]
    assert "lacks: absent-one." in warning and "'not a name'" in done.stderr and ALARM not in done.stderr
    results = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(result["score"], command in result["notices"][0]) for result in results] == [(1, True)] * 2
    assert "env build" not in gradus.run(*arguments, "--student-view").stdout


@pytest.mark.parametrize("assignment", [
    native(), native(apt=[]), classroom("sudo apt-get update"), gradescope(""),
    gradescope("\ufeff#!/bin/bash\r\nset -euo pipefail\r\n\r\n  # pip3 install numpy\r\nexit 0\r\n")])
def test_nothing_declared_nothing_said(gradus, assignment):
    result, stderr = grade(gradus, assignment)
    assert (result["notices"], stderr) == ([], "")


SCRIPT = """#!/bin/bash\r
# apt-get install commented-out\r
echo "apt-get install quoted-out"\r
apt-get update && DEBIAN_FRONTEND=noninteractive apt-get -y install make \\\r
    absent-one python3-pip $MORE # trailing-remark\r
python3 -m pip install -r /autograder/source/lists/more.txt 'absent-two>=1' pytest | tee log\r
"""


@pytest.mark.parametrize("assignment, absent", [
    (native(apt="absent-one", pip=["PyTest>=3", "absent_two[x]==1"], go="example.com/m@v1.0.0"),
     "absent-one, absent_two, example.com/m@v1.0.0"),
    ({**native(pip=["r.txt", "w/absent_two-1-py3-none-any.whl"]), "r.txt": "\ufeffabsent-one\r\npytest\r\n",
      "w/absent_two-1-py3-none-any.whl": ""}, "absent_two, absent-one"),
    ({**native(script="s.sh", files="lists"), "s.sh": SCRIPT, "lists/more.txt": "absent-three\n"},
     "absent-one, absent-three, absent-two"),
    ({**gradescope(SCRIPT), "lists/more.txt": "absent-three\n"}, "absent-one, absent-three, absent-two"),
    ({**classroom("pip install -r requirements.txt"), "autograders/lab/.gradus/restore/requirements.txt": "absent-one"},
     "absent-one"),
    ({**classroom('pip install -r "$CLASSROOM50_BUNDLE_DIR/r.txt"'), "autograders/lab/r.txt": "absent-one"},
     "absent-one"),
    ({**github("cd app && pip3 install -q -r r.txt > log 2>&1"), "app/r.txt": "absent-one"}, "absent-one"),
    (github("sudo apt-get -y install -o A=b make absent-one"), "absent-one"),
])
def test_absent_packages_are_found_before_grading(gradus, assignment, absent):
    assert f"it lacks: {absent}. Build one with `gradus env build lab`" in grade(gradus, assignment, status=None)[1]


@pytest.mark.parametrize("setup, words", [
    ("pip install -r requirements.txt", "a student's copy is never used"),
    ("pip install --index-url file:///wheels pytest", "--index-url cannot be carried over"),
    ("pip install $TOOLS", "'$TOOLS' is not a package's name")])
def test_a_command_that_cannot_be_built_declares_nothing(gradus, setup, words):
    result, stderr = grade(gradus, classroom(setup), student={"requirements.txt": "pytest"})
    assert result["score"] == 1 and words in stderr and "env build" not in stderr


@pytest.mark.parametrize("assignment", [classroom("pip install absent-one"), native("absent-one", apt="absent-one")])
def test_not_graded_names_the_command(gradus, assignment):
    assert "`gradus env build lab`" in grade(gradus, assignment, status=3)[0]["error"]


@pytest.mark.parametrize("environment, words", [
    ({"apt": "gcc make"}, "write a list"), ({"apt": "--force-yes"}, "not the name"), ({"pip": "-e ."}, "requirement"),
    ({"pip": "r.txt"}, "does not exist"), ({"go": "example.com/m"}, "with its version"),
    ({"script": "../s.sh"}, "stays inside"), ({"pipp": "a"}, "did you mean 'pip'")])
def test_a_wrong_declaration_is_refused(gradus, environment, words):
    folders = gradus.write("lab", native(**environment)), gradus.write("ann", {"a": ""})
    assert words in gradus.run("grade", *folders, status=2).stderr


@pytest.mark.parametrize("setup, words", [
    ("#!/bin/bash\nexport GO_VERSION=1.16.99\n", None), ("GO_VERSION=1.99.0\n", "lacks: Go 1.99.0."),
    ("# Nothing to install.\n", None), ("GO_VERSION=1.16\napt-get install -y absent-one\n", "lacks: absent-one.")])
def test_a_go_version_needs_a_build_only_when_it_is_newer(gradus, setup, words):
    config = json.dumps({"tests": [{"name": "TestA", "points": 1}]})
    stderr = grade(gradus, {"autograder.config.json": config, "custom_setup.sh": setup})[1]
    assert words in stderr if words else "env build" not in stderr


def test_the_named_command_builds_what_was_missing(gradus):
    wheel = io.BytesIO()
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("absent_one.py", "")
        archive.writestr("absent_one-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: absent-one\nVersion: 1\n")
        archive.writestr("absent_one-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        archive.writestr("absent_one-1.dist-info/RECORD", "")
    assignment = classroom("pip install -r requirements.txt && python3 -c 'import absent_one'")
    restored = {"requirements.txt": "--no-index\n--find-links wheels\nabsent-one\n",
                "wheels/absent_one-1-py3-none-any.whl": wheel.getvalue()}
    assignment.update({f"autograders/lab/.gradus/restore/{path}": data for path, data in restored.items()})
    gradus.run(*shlex.split(grade(gradus, assignment, status=3)[0]["error"].split("`")[-2])[1:])
    result, stderr = grade(gradus, assignment)
    assert (result["score"], result["notices"], stderr) == (1, [], "")


def test_a_built_script_of_gradus_yaml_is_used(gradus):
    assignment = {**native("frob", script="install.sh", files="tools"), "tools/frob": "#!/bin/sh\n",
                  "install.sh": "cp tools/frob /usr/local/bin/\n"}
    gradus.run("env", "build", gradus.write("lab", assignment))
    result, stderr = grade(gradus, assignment)
    assert (result["score"], result["notices"], stderr) == (1, [], "")


def grade_class(gradus, package, passes):
    names = ["ann", "bob", "cy", "di"][:len(passes)]
    gradus.write("lab", native("sh run.sh", pip=package))
    failure = "echo \"ModuleNotFoundError: No module named 'absent_one'\" >&2; exit 1"
    gradus.write("class", {f"{name}/run.sh": "" if ok else failure for name, ok in zip(names, passes)})
    gradus.write(".", {"roster.csv": "username,lab\n" + "".join(f"{name},0.5\n" for name in names)})
    done = gradus.run("grade", "lab", "--class", "class", "--roster", "roster.csv", "--column", "lab", "--out", "out")
    cells = [line.split(",")[1] for line in (gradus.folder / "out/gradebook.csv").read_text().splitlines()[1:]]
    return done, (gradus.folder / "out/index.html").read_text(), cells


def test_a_class_that_fails_for_want_of_a_package_is_told_loudly(gradus):
    done, page, cells = grade_class(gradus, "absent-one", [False, True, False])
    last = done.stderr.splitlines()[-1]
    assert ALARM in last and "2 of 3" in last and "absent-one" in last and "`gradus env build lab`" in last
    assert done.stdout.split("\n\n")[-1].startswith(ALARM)
    assert page.index("Do not use these scores") < page.index("Notices for staff")
    assert cells == ["0.5", "1", "0.5"] and "declared packages are missing: 2" in done.stderr


@pytest.mark.parametrize("package, passes", [
    ("pytest", [False, False, False]), ("absent-one", [False, False, True, True]), ("absent-one", [False])])
def test_no_alarm_without_both_kinds_of_evidence(gradus, package, passes):
    done, page, cells = grade_class(gradus, package, passes)
    assert ALARM not in done.stdout + done.stderr + page.upper()
    assert cells == [str(int(ok)) for ok in passes]
