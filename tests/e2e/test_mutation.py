"""The Java mutator, through Pawtograder assignments. Each unit gives a point for every mutant killed."""

import re
from pathlib import Path

SAMPLES = Path(__file__).parent / "mutation"
MAIN, TEST = "src/main/java/lab/", "src/test/java/lab/"
BUILD = """plugins {{ id 'java'; id 'info.solidsoft.pitest' version '1.15.0' }}
dependencies {{
    testImplementation 'org.junit.jupiter:junit-jupiter:5.9.2'
    testImplementation 'junit:junit:4.13.2'
    testRuntimeOnly 'org.junit.vintage:junit-vintage-engine:5.9.2'
}}
test {{ useJUnitPlatform(); ignoreFailures = true }}
pitest {{
{}
}}
"""
CONFIG = """build:
  preset: java-gradle
  student_tests: {{instructor_impl: {{run_tests: true, run_mutation: true}}{}}}
gradedParts:
  - name: Tests
    gradedUnits: [{{name: Faults, locations: [lab.], linearScoring: {{total_faults: 100, points: 100}}}}]
submissionFiles: {{files: [], testFiles: ['src/test/java/**']}}
"""
SUM = "package lab;\nclass Sum {\n  static int of(int a, int b) { return a + b; }\n}\n"


def assignment(pitest, sources, more=""):
    return {"build.gradle": BUILD.format(pitest), "pawtograder.yml": CONFIG.format(more), **sources}


def suite(body, before=""):
    return {TEST + "SumTest.java": "package lab;\nimport static org.junit.jupiter.api.Assertions.*;\n"
            f"class SumTest {{ {before} @org.junit.jupiter.api.Test void adds() throws Exception {{ {body} }} }}"}


def mutants_in(result):
    """Each as (class, line, operator, status), from the list that staff see."""
    listing = result["tests"][0]["output"]
    pattern = r"(\w+)Mutator(\w*) \(lab\.(\w+)[\w$]*:(\d+)\).*: ([A-Z_]+)"
    return sorted((name, int(line), operator + variant, status)
                  for operator, variant, name, line, status in re.findall(pattern, listing))


def test_samples_have_the_mutants_and_statuses_that_their_comments_list(gradus):
    files = {path.name: path.read_text() for path in SAMPLES.iterdir()}
    tests = {TEST + name: text for name, text in files.items() if "Test" in name}
    sources = {MAIN + name: text for name, text in files.items() if "Test" not in name}
    wanted = sorted((Path(path).stem, number, *(word + ":KILLED").split(":")[:2])
                    for path, text in sources.items() for number, line in enumerate(text.splitlines(), 1)
                    for word in line.partition("// ")[2].split())

    result = gradus.grade(assignment("targetClasses = ['lab.*']", sources), tests)

    assert mutants_in(result) == wanted
    assert result["score"] == sum(status == "KILLED" for *_, status in wanted)
    assert "can differ from PIT's" in str(result["notices"])


def test_only_repeatable_failures_caused_by_a_mutant_count(gradus):
    count = ('var path = java.nio.file.Path.of("runs"); path.toFile().createNewFile();'
             'java.nio.file.Files.writeString(path, java.nio.file.Files.readString(path) + "x"); Sum.of(1, 2);')
    students = {
        "checks": suite("assertEquals(3, Sum.of(1, 2));"),
        "checks-in-constructor": suite("assertEquals(3, sum);", "int sum = Sum.of(1, 2);"),
        "counts-runs": suite(count + "assertTrue(path.toFile().length() < 3);"),
        "halts": suite(count + "if (path.toFile().length() > 3) "
                       'Runtime.class.getMethod("halt", int.class).invoke(Runtime.getRuntime(), 0);'
                       "assertEquals(3, Sum.of(1, 2));"),
        "sets-property": suite('assertNull(System.setProperty("seen", "yes")); Sum.of(1, 2);'),
    }
    for name, files in students.items():
        gradus.write(f"class/{name}", files)
    folder = gradus.write("assignment", assignment("targetClasses = ['lab.*']", {MAIN + "Sum.java": SUM}))

    results = {result["submission"]: result for result in gradus.results(folder, "--class", "class")}

    assert {name: result["score"] for name, result in results.items()} == {
        "checks": 2, "checks-in-constructor": 2, "counts-runs": 0, "halts": 0, "sets-property": 0}
    assert "passed at first and then failed" in str(results["counts-runs"])
    assert "not all of them were run" in str(results["halts"])


def test_other_operators_exclusions_and_own_code(gradus):
    sign = """package lab;
class Sign {
  static int of(int n) {
    switch (n) { case 0: return 0; default: break; }
    if (n < 0) n++;
    return Integer.signum(n);
  }
  static int skipped(int n) { return n + 1; }
}"""
    pitest = """targetClasses = ['lab.S*']
excludedClasses = ['*.Su?']
excludedMethods = ['skip*']
mutators = ['RETURN_VALS', 'REMOVE_CONDITIONALS', 'EXPERIMENTAL_SWITCH', 'REMOVE_INCREMENTS',
            'NON_VOID_METHOD_CALLS']"""
    own = ", student_impl: {run_tests: true, run_mutation: true, report_mutation_coverage: true}"
    sources = {MAIN + "Sum.java": SUM, MAIN + "Sign.java": sign}

    result = gradus.grade(assignment(pitest, sources, own), suite("assertEquals(0, Sign.of(-1)); Sign.of(0);"))

    assert [mutant[1:] for mutant in mutants_in(result)] == [
        (4, "ReturnVals", "SURVIVED"), (4, "Switch", "SURVIVED"), (5, "RemoveConditional_ORDER_ELSE", "KILLED"),
        (5, "RemoveConditional_ORDER_IF", "SURVIVED"), (5, "RemoveIncrements", "KILLED"),
        (6, "NonVoidMethodCall", "SURVIVED"), (6, "ReturnVals", "KILLED")]
    assert "caught 3 of 7" in str(result["tests"][1])


def test_hand_written_mutants_stand_in_with_their_inner_classes(gradus):
    sources = {
        MAIN + "Sum.java": SUM,
        MAIN + "Doubles.java": "package lab; class Doubles { static int of(int a, int b) { return Inner.twice(a); }"
                               "static class Inner { static int twice(int a) { return 2 * a; } } }",
        MAIN + "Product.java": "package lab; class Product { static int of(int a, int b) { return a * b; } }",
    }
    pitest = """targetClasses = ['lab.*']
mutationEngine = 'prebake'
mutators = ['lab.Sum-lab.Doubles', 'lab.Sum-lab.%s']"""

    result = gradus.grade(assignment(pitest % "Product", sources), suite("assertEquals(6, Sum.of(3, 3));"))
    missing = gradus.grade(assignment(pitest % "Absent", sources), {}, status=None)

    assert result["score"] == 1
    assert "missed: lab.Sum lab.Doubles (lab.Sum:0)" in str(result)
    assert "caught: lab.Sum lab.Product (lab.Sum:0)" in str(result)
    assert "needs the class lab.Absent" in missing["error"]
