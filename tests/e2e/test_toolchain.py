"""A program that the tests need and the sandbox lacks is "not graded", never a zero."""

import json

import pytest


def native(run, **keys):
    return {"gradus.yaml": json.dumps({"tests": [{"run": run}], **keys})}


@pytest.mark.parametrize("command", [
    "no-such-compiler a.x", "X=1 no-such-compiler", "mkdir b && cd b && no-such-compiler", "echo | no-such-compiler",
    "if true; then timeout 5 gcc-99 a.c; fi"])
def test_a_missing_program_is_not_graded(gradus, command):
    result = gradus.grade(native(command), {"a": ""}, status=3)
    assert result["status"] == "error" and result["tests"] == [] and "is not installed" in result["error"]


@pytest.mark.parametrize("command", [
    "./no-such-program", "echo 'a; gcc-99' 2>&1; exit 127", "command -v gcc-99 && gcc-99", "f() { false; }; f",
    "cat <<END\nsome words\nEND\nfalse", "for word in a b; do false; done", "echo a \\\n b; false",
    "false # ; gcc-99", "echo ${HOME} > out; false", "echo $((a + 1)); false", "false >| out"])
def test_other_words_are_not_taken_for_missing_programs(gradus, command):
    assert gradus.grade(native(command), {"a": ""})["tests"][0]["status"] == "fail"


def test_a_tool_outside_the_sandbox_is_pointed_at(gradus):
    tools = gradus.write("tools", {"bin/frob": "#!/bin/sh\n"})
    result = gradus.grade(native("frob"), {"a": ""}, status=3, env={"PATH": f"{tools}/bin:/usr/bin"})
    assert "--path" in result["error"]
    assert gradus.grade(native("frob"), {"a": ""}, "--path", tools / "bin", "--path", tools)["score"] == 1


def test_a_tool_that_links_out_of_the_sandbox_is_not_passed_over(gradus):
    real, venv = gradus.write("real", {"python3": "#!/bin/sh\n"}), gradus.write("venv", {})
    (venv / "python3").symlink_to(real / "python3")
    gradus.write("lab", native("python3"))
    done = gradus.run("grade", "lab", gradus.write("ann", {"a": ""}), "--path", venv, status=3)
    assert str(real) in done.stderr


def test_a_submitted_binary_never_looks_up_to_date(gradus):
    files = {"Makefile": "m: m.c\n", "m.c": "int main(void) { return 1; }", "m": "#!/bin/sh\n"}
    assert gradus.grade(native("./m", build="make"), files)["score"] == 0
