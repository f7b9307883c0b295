"""The `junit` key of gradus.yaml, with the real JDK and JUnit."""

import json

import pytest
from conftest import Gradus

FIVE = """package p;
import static org.junit.jupiter.api.Assertions.*;
import java.util.stream.Stream;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class Checks {
    @Test void adds() { assertEquals(2, Twice.of(1)); /* secret line */ }
    @Test @DisplayName("Sum") void named() { Assertions.assertEquals(4, Twice.of(2)); }
    @ParameterizedTest @ValueSource(ints = {3, 4, 5}) void each(int n) { assertEquals(2 * n, Twice.of(n)); }
    @TestFactory Stream<DynamicTest> made() {
        return Stream.of(6, 7).map(n -> DynamicTest.dynamicTest("of " + n, () -> assertEquals(2 * n, Twice.of(n))));
    }
    @Nested class Inner { @Test void adds() { assert Twice.of(8) == 16; } }
}

@DisplayName("Maths") class Named {
    @BeforeAll static void load() { Twice.of(9); }
    @Test void adds() { assertFalse(new java.io.File("tests/Checks.java").exists()); }
}
"""
FOUR = """package p;
public class OldTest {
    @org.junit.Test public void adds() { org.junit.Assert.assertEquals(20, Twice.of(10)); }
}
"""
NAMES = {
    "p.Checks.adds()", "p.Checks.Sum", "p.Checks.[1] 3", "p.Checks.[2] 4", "p.Checks.[3] 5", "p.Checks.of 6",
    "p.Checks.of 7", "p.Checks$Inner.adds()", "Maths.adds()", "p.OldTest.adds"}
TESTS = {"tests/Checks.java": FIVE, "tests/OldTest.java": FOUR}


def twice(body=""):
    return {"Twice.java": f"package p;\nclass Twice {{\n static int of(int n) {{ {body} return 2 * n; }}\n}}\n"}


def config(**test):
    return {"gradus.yaml": json.dumps({"tests": [{"points": 10, **test}]}), **TESTS}


CLASS = {
    "right": {"Twice.java": "\ufeff" + twice()["Twice.java"].replace("\n", "\r\n")},
    "wrong": twice('System.out.println("saw " + n); if (n == 1 || n == 8) return 0;'
                   'if (n == 2) throw new IllegalStateException("two\\0");'
                   'org.junit.jupiter.api.Assumptions.assumeTrue(n != 3);'),
    "exits": twice("if (n == 4 || n == 10) System.exit(0); if (n == 6) Runtime.getRuntime().halt(3);"),
    "hogs": twice("while (n == 1) {} if (n == 2) return new int[1 << 28].length;"),
    "setup": twice('if (n == 9) throw new IllegalStateException("not loaded");'),
    "shadows": {
        **twice("n = 0;"),
        "Checks.java": "package p; class Checks { @org.junit.jupiter.api.Test void adds() {} }",
        "tests/Extra.java": "package p; class Extra { @org.junit.jupiter.api.Test void passes() {} }",
        "Assert.java": "package org.junit; public class Assert { public static void assertEquals(long a, long b) {} }"},
    "renames": {
        **twice(), "Assertions.java": "package p; class Assertions { static void assertEquals(int a, int b) {} }"},
    "typo": twice("n = m;"),
    "misnamed": {"Twice.java": "package p; class Twice { static int twice(int n) { return 2 * n; } }"},
}


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    gradus = Gradus(tmp_path_factory.mktemp("junit"))
    assignment = gradus.write("assignment", config(junit="tests", limits={"time": "3s", "memory": "256M"}))
    for name, files in CLASS.items():
        gradus.write(f"class/{name}", files)
    results = gradus.results(assignment, "--class", "class")
    assert {result["trust"] for result in results} == {"guarded"}
    return {result["submission"]: result["tests"][0] for result in results}


def listed(row, verdict):
    lines = [line.strip() for line in row["output"].split("\n")]
    return {line.removeprefix(verdict + ": ") for line in lines if line.startswith(verdict + ": ")}


def test_tests_have_gradles_names(rows):
    assert (rows["right"]["score"], listed(rows["right"], "passed")) == (10, NAMES)


def test_failures_are_explained_without_the_framework(rows):
    row = rows["wrong"]
    assert listed(row, "failed") == {"p.Checks.adds()", "p.Checks.Sum", "p.Checks$Inner.adds()"}
    assert (row["score"], listed(row, "skipped")) == (6, {"p.Checks.[1] 3"})
    for words in "expected: <2> but was: <0>", "IllegalStateException: two", "p.Twice.of(Twice.java:3)", "saw 8":
        assert words in row["output"]
    assert "org.junit" not in row["output"] and "reflect" not in row["output"]


def test_ending_the_jvm_costs_one_test(rows):
    row = rows["exits"]
    assert (row["score"], listed(row, "failed")) == (7, {"p.Checks.[2] 4", "p.Checks.of 6", "p.OldTest.adds"})
    assert "System.exit" in row["output"]


def test_time_and_heap_cost_one_test_each(rows):
    row = rows["hogs"]
    assert (row["score"], listed(row, "timed out"), listed(row, "failed")) == (8, {"p.Checks.adds()"}, {"p.Checks.Sum"})
    assert "within 3" in row["output"] and "OutOfMemoryError" in row["output"]


def test_failed_before_all(rows):
    assert listed(rows["setup"], "failed") == {"Maths.initializationError", "Maths.adds()"}
    assert "not loaded" in rows["setup"]["output"]


def test_submitted_classes_replace_no_test_and_add_none(rows):
    assert (rows["shadows"]["score"], listed(rows["shadows"], "passed")) == (1, {"Maths.adds()"})


@pytest.mark.parametrize("name, words", [
    ("renames", "give yours another name"),
    ("typo", "Twice.java:3: error: cannot find symbol: variable m"),
    ("misnamed", "cannot find symbol: method of(int), in class p.Twice")])
def test_compile_errors(rows, name, words):
    assert rows[name]["score"] == 0 and words in rows[name]["output"]
    assert "secret line" not in rows[name]["output"]


def test_picking_tests(gradus):
    [row] = gradus.grade(config(junit=["tests/Checks.java::ea*", "tests/OldTest.java"]), twice())["tests"]
    assert listed(row, "passed") == {"p.Checks.[1] 3", "p.Checks.[2] 4", "p.Checks.[3] 5", "p.OldTest.adds"}


@pytest.mark.parametrize("test, words", [
    ({"junit": "tests/Check.java"}, "Checks.java"),
    ({"junit": []}, "at least one .java file"),
    ({"junit": "tests::adds"}, "only from a .java file"),
    ({"junit": "tests", "run": "true"}, "cannot be used together")])
def test_wrong_assignments_are_refused(gradus, test, words):
    done = gradus.run("grade", gradus.write("a", config(**test)), gradus.write("s", twice()), status=2)
    assert words in done.stderr


def test_broken_jdk_is_not_a_zero(gradus):
    tools = gradus.write("jdk", {"bin/java": "#!/bin/sh\nexit 1\n", "bin/javac": "#!/bin/sh\necho no modules; false\n"})
    result = gradus.grade(config(junit="tests"), twice(), "--path", tools, status=3)
    assert result["status"] == "error" and "no modules" in json.dumps(result)
