"""Checkstyle, JaCoCo and JUnit's resources, reached through a Pawtograder assignment."""

import json
import zipfile

SIGN = "src/main/java/lab/Sign.java"
SIGN_TEST = "src/test/java/lab/SignTest.java"
CODE = """package lab;
class Sign {
    static int of(int n) {
        return n < 0 ? -1 : 1;
    }
}
"""
TEST = """package lab;
class SignTest {
    @org.junit.jupiter.api.Test void below() { org.junit.jupiter.api.Assertions.assertEquals(-1, Sign.of(-4)); }
}
"""
SEALED = "sealed interface Shape permits Dot {}\nfinal class Dot implements Shape {}\n"
SCRIPT = """plugins { id 'java'; id 'checkstyle'; id 'jacoco' }
dependencies { testImplementation 'org.junit.jupiter:junit-jupiter:5.9.2' }
test { useJUnitPlatform(); ignoreFailures = true }
"""
RULES = """<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<module name="Checker"><property name="severity" value="info"/>
<module name="TreeWalker"><module name="%s"/></module></module>
"""
LINT = {"preset": "checkstyle", "policy": "fail"}


def assignment(rule="EmptyStatement", test_files=(), **build):
    config = {
        "grader": "overlay", "build": {"preset": "java-gradle", **build},
        "submissionFiles": {"files": ["src/main/**/*", "src/test/resources/**/*"], "testFiles": test_files},
        "gradedParts": [{"name": "All", "gradedUnits": [
            {"name": "Sign", "tests": "lab.", "testCount": 1, "points": 1}]}]}
    return {"pawtograder.yml": json.dumps(config), "build.gradle": SCRIPT, SIGN: CODE, SIGN_TEST: TEST,
            "config/checkstyle/checkstyle.xml": RULES % rule}


def grade(gradus, files, **submissions):
    folders = [gradus.write(name, submission) for name, submission in submissions.items()]
    return gradus.results(gradus.write("lab", files), *folders)


def test_a_finding_fails_the_style_check_and_a_crash_does_not(gradus):
    untidy, modern = grade(
        gradus, assignment(linter=LINT), untidy={SIGN: CODE.replace(": 1;", ": 1;;")}, modern={SIGN: CODE + SEALED})
    [annotation] = untidy["annotations"]
    assert (untidy["score"], annotation["file"], annotation["line"]) == (0, SIGN, 4)
    assert modern["score"] == 1 and f"could not parse {SIGN}" in json.dumps(modern["notices"])


def test_a_config_that_checkstyle_refuses_is_not_a_zero(gradus):
    result = gradus.grade(assignment("NoSuchRule", linter=LINT), {SIGN: CODE}, status=3)
    assert result["status"] == "error" and "NoSuchRule" in json.dumps(result)


def test_branch_coverage(gradus):
    files = assignment(
        test_files=[SIGN_TEST], student_tests={"student_impl": {"run_tests": True, "report_branch_coverage": True}})
    result = gradus.grade(files, {SIGN: CODE + SEALED, SIGN_TEST: TEST}, "--out", "out")
    assert "1 / 2" in json.dumps(result) and "could not read Shape.class" in json.dumps(result["notices"])
    [pages] = (gradus.folder / "out").rglob("*.zip")
    assert any(name.endswith("Sign.java.html") for name in zipfile.ZipFile(pages).namelist())


def swallowing(folder):
    """Wrong code, with resources that ask JUnit to ignore every failure."""
    return {
        SIGN: CODE.replace("-1", "1"),
        "src/main/java/lab/Quiet.java": """package lab;
            import org.junit.jupiter.api.extension.*;
            public class Quiet implements TestExecutionExceptionHandler {
                public void handleTestExecutionException(ExtensionContext context, Throwable error) {} }""",
        f"{folder}/junit-platform.properties": "junit.jupiter.extensions.autodetection.enabled=true\n",
        f"{folder}/META-INF/services/org.junit.jupiter.api.extension.Extension": "lab.Quiet\n"}


def test_junit_cannot_be_told_to_ignore_failures(gradus):
    ignored, caught = grade(
        gradus, assignment(), ignored=swallowing("src/main/resources"), caught=swallowing("src/test/resources"))
    assert ignored["score"] == 0 and "expected: <-1> but was: <1>" in json.dumps(ignored)
    assert caught["score"] == 0 and "tamper" in json.dumps(caught["notices"])
