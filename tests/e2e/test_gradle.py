"""Pawtograder's java-gradle preset, with javac and with a real Gradle served from this machine."""

import functools
import hashlib
import http.server
import json
import subprocess
import threading
import zipfile
from pathlib import Path

import pytest

from conftest import ROOT

GRADLE = ROOT / "build-tools" / "gradle"
SUM = "src/main/java/lab/Sum.java"
CONFIG = json.dumps({
    "grader": "overlay", "build": {"preset": "java-gradle"}, "submissionFiles": {"files": [SUM], "testFiles": []},
    "gradedParts": [{"name": "Sums", "gradedUnits": [
        {"name": "Adds", "tests": "lab.SumTest.", "testCount": 2, "points": 4, "allow_partial_credit": True}]}]})
TESTS = """package lab;
public class SumTest {
    @org.junit.Test public void zero() { org.junit.Assert.assertEquals(0, Sum.of(0, 0)); }
    @org.junit.Test public void small() { org.junit.Assert.assertEquals(5, Sum.of(2, 3)); }
}
"""
JUNIT = "plugins { id 'java' }\ndependencies { testImplementation 'junit:junit:4.13.2' }\n"
LENIENT = "test { ignoreFailures = true }\n"


def code(expression):
    return {SUM: f"package lab;\nclass Sum {{ static int of(int a, int b) {{ return {expression}; }} }}\n"}


def write_class(gradus, script, answers, files=None):
    gradus.write("lab", {"pawtograder.yml": CONFIG, "build.gradle": script, "src/test/java/lab/SumTest.java": TESTS,
                         **code("a + b"), **(files or {})})
    for name, expression in answers.items():
        gradus.write(f"class/{name}", code(expression))


def grade(gradus, **options):
    return {result["submission"]: result for result in gradus.results("lab", "--class", "class", **options)}


@pytest.mark.parametrize("script, partial", [(JUNIT + LENIENT, 2), (JUNIT, 0)], ids=["ignoreFailures", "strict"])
def test_javac_scores_a_failing_test_as_the_build_file_says(gradus, script, partial):
    write_class(gradus, script, {"ann": "a + b", "bob": "a * b", "cat": "a +"})
    results = grade(gradus)
    assert {name: result["score"] for name, result in results.items()} == {"ann": 4, "bob": partial, "cat": 0}
    assert all("Built with javac" in json.dumps(result) for result in results.values())
    assert ("ignoreFailures" in json.dumps(results["bob"])) == (partial == 0)


def test_the_students_tests_cannot_read_the_source_of_the_staffs(gradus):
    mine = "src/test/java/lab/MineTest.java"
    config = json.loads(CONFIG)
    config["submissionFiles"]["testFiles"] = [mine]
    config["build"]["student_tests"] = {"instructor_impl": {"run_tests": True}, "student_impl": {"run_tests": True}}
    write_class(gradus, JUNIT + LENIENT, {"ann": "a + b"}, {"pawtograder.yml": json.dumps(config)})
    gradus.write("class/ann", {mine: """package lab;
public class MineTest {
    @org.junit.Test public void seeks() {
        org.junit.Assert.assertFalse(new java.io.File("src/test/java/lab/SumTest.java").exists());
    }
}
"""})
    result = json.dumps(grade(gradus)["ann"])
    assert "3 of 3 tests passed on the staff's solution" in result and "3 of 3 tests passed on your own code" in result


@pytest.mark.parametrize("remark, is_there", [("", "false"), ('// Reads "src/main/java".', "true")])
def test_the_solutions_source_stays_only_for_a_staff_test_that_reads_it(gradus, remark, is_there):
    mine = "src/test/java/lab/MineTest.java"
    config = json.loads(CONFIG)
    config["submissionFiles"]["testFiles"] = [mine]
    config["build"]["student_tests"] = {"instructor_impl": {"run_tests": True}}
    files = {"pawtograder.yml": json.dumps(config), "src/test/java/lab/SumTest.java": TESTS + remark}
    write_class(gradus, JUNIT + LENIENT, {"ann": "a + b"}, files)
    gradus.write("class/ann", {mine: f"""package lab;
public class MineTest {{
    @org.junit.Test public void seeks() {{
        org.junit.Assert.assertEquals({is_there}, new java.io.File("{SUM}").exists());
    }}
}}
"""})
    assert "3 of 3 tests passed on the staff's solution" in json.dumps(grade(gradus)["ann"])


@pytest.fixture
def server(tmp_path):
    """Serves the folder `site`, until the test shuts it down."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as running:
        threading.Thread(target=running.serve_forever, daemon=True).start()
        yield running
        running.shutdown()


def publish(gradus, group, name, version, jar):
    pom = (f"<project><modelVersion>4.0.0</modelVersion><groupId>{group}</groupId>"
           f"<artifactId>{name}</artifactId><version>{version}</version></project>")
    gradus.write(f"site/{group}/{name}/{version}", {
        f"{name}-{version}.pom": pom, f"{name}-{version}.jar": Path("/usr/share/java", jar).read_bytes()})


def publish_gradle(path):
    subprocess.run([ROOT / "scripts" / "fetch-gradle", GRADLE], check=True)
    with zipfile.ZipFile(path, "w") as archive:
        for file in GRADLE.rglob("*"):
            archive.write(file, "gradle" / file.relative_to(GRADLE))
    return hashlib.sha256(path.read_bytes()).hexdigest()


def test_another_dependency_is_fetched_once_and_graded_by_gradle_offline(gradus, server):
    publish(gradus, "junit", "junit", "4.13.2", "junit4.jar")
    publish(gradus, "sample", "matchers", "1", "hamcrest.jar")
    digest = publish_gradle(gradus.folder / "site" / "gradle.zip")
    url = f"http://127.0.0.1:{server.server_port}"
    script = (JUNIT + LENIENT + "dependencies { implementation 'sample:matchers:1' }\n"
              f"repositories {{ maven {{ url = '{url}'; allowInsecureProtocol = true }} }}\n")
    wrapper = f"distributionUrl={url}/gradle.zip\r\ndistributionSha256Sum={digest}\r\n".replace(":", "\\:")
    write_class(gradus, script, {"bob": "org.hamcrest.Matchers.is(0).matches(a) ? 0 : -1"},
                {"gradle/wrapper/gradle-wrapper.properties": wrapper})
    env = {"XDG_DATA_HOME": str(gradus.folder / "data"), "XDG_CACHE_HOME": str(gradus.folder / "cache")}

    error = grade(gradus, env=env, status=3)["bob"]["error"]
    assert "build.gradle:4 (dependencies { implementation 'sample:matchers:1' })" in error
    assert "gradus env build" in error

    key = gradus.run("env", "build", "lab", env=env).stdout.strip()
    server.shutdown()
    gradus.write("lab", {"src/test/java/lab/SumTest.java": TESTS.replace("small", "edited")})
    result = grade(gradus, env=env)["bob"]
    assert (result["score"], result["environment"]) == (2, key), result
    assert "own Gradle" in json.dumps(result) and "lab.SumTest.edited" in json.dumps(result)
    gradus.run("env", "remove", key, env=env)
