"""The `jdbc` key, on PostgreSQL and its driver. MarkUs's tester has a conformance case."""

import json

import pytest

QUERY = "List<String> labels = new ArrayList<>();"
UPDATE = "update.setInt(1, amount);"
# Counts the files that hold a solution or its results, and the given classes, among what stages made.
LOOK = """try (var all = java.nio.file.Files.walk(java.nio.file.Path.of(System.getenv("GRADUS_JAVA_CACHE")))) {
    var names = all.map(path -> "" + path.getFileName()).toList();
    labels.add("secret " + names.stream().filter(name -> name.matches("Shop.*|answers")).count());
    labels.add("given " + names.stream().filter(name -> name.equals("JDBCSubmission.class")).count());
} catch (java.io.IOException error) { throw new SQLException(error); }"""


@pytest.fixture
def lab(gradus):
    gradus.run("init", "lab", "--language", "jdbc")
    return gradus.folder / "lab"


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def submit(gradus, lab, name, *changes, **files):
    folder = gradus.write(name, {"Shop.java": (lab / "solution/Shop.java").read_text(),
                                 **{f"{stem}.java": text for stem, text in files.items()}})
    for old, new in changes:
        edit(folder / "Shop.java", old, new)
    return folder


def test_the_template_and_what_students_make_of_it(gradus, lab):
    students = [
        submit(gradus, lab, "tidy", ("return labels;", "return Helper.view(labels);"), ("Integer price", "int price"),
               Helper="class Helper { static <T> java.util.List<T> view(java.util.List<T> all) {"
                      " System.out.println(all); return all.subList(0, all.size()); } }"),
        submit(gradus, lab, "uncommitted", (UPDATE, UPDATE + "connection.setAutoCommit(false);"),
               ("connection.close();", "connection.clearWarnings();"), (QUERY, QUERY + LOOK)),
        submit(gradus, lab, "exits", (QUERY, QUERY + "System.exit(0);"), ("SET price", "SET cost")),
        submit(gradus, lab, "broken", ("return labels;", "return Helper.view(labels);"), Helper="class Helper { ( }"),
    ]
    solution, tidy, uncommitted, exits, broken = gradus.results(lab, lab / "solution", *students)
    assert (solution["score"], solution["max_score"], solution["trust"]) == (10, 10, "guarded"), solution
    assert tidy["score"] == 10, tidy
    for result, phrases in [
        (uncommitted, ["Expected: [pen]", "secret 0, given 1", "the table item is wrong", "Missing rows"]),
        (exits, ["must not call System.exit", 'column "cost"', "at Shop.java:"]),
        (broken, ["Helper.java:1"]),
    ]:
        assert result["status"] == "graded" and result["score"] == 0, result
        for words in phrases:
            assert words in result["tests"][0]["output"]


def test_a_call_that_hangs_with_a_lock_costs_only_itself(gradus, lab):
    edit(lab / "gradus.yaml", "db/few.sql, ", "")
    sleep = 'connection.createStatement().execute("BEGIN; LOCK item; SELECT pg_sleep(600)");'
    [result] = gradus.results(lab, submit(gradus, lab, "slow", (QUERY, QUERY + sleep)))
    assert result["score"] == 5 and "did not finish within 10" in result["tests"][0]["output"], result


def test_a_solution_that_does_not_compile_grades_nobody(gradus, lab):
    student = submit(gradus, lab, "right")
    edit(lab / "solution/Shop.java", "return labels;", "return 1;")
    [result] = gradus.results(lab, student, status=3)
    assert "the solution does not compile" in json.dumps(result)


@pytest.mark.parametrize("old, new, words", [
    ("Shop.cheaperThan", "Shop.cheaper Than", "not of the form Class.method"),
    ("Shop.cheaperThan", "Store.cheaperThan", "'Store.java' is missing"),
    ("[item]", "['item; DROP']", "not the name of a table"),
    ("[given/JDBCSubmission.java]", "[given/Inputs.java]", "'JDBCSubmission.java' is missing"),
    ("solution: solution/", "", "needs 'solution'"),
])
def test_wrong_keys_are_refused(gradus, lab, old, new, words):
    edit(lab / "gradus.yaml", old, new)
    assert words in gradus.run("grade", lab, lab / "solution", status=2).stderr
