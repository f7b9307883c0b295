"""The sql runner, under gradus.yaml and MarkUs's tester, and DATABASE_URL."""

import json
import os

import pytest
from conftest import Gradus

SCHEMA = "CREATE TABLE item (id serial PRIMARY KEY, label varchar(20), price integer);"
FEW = "INSERT INTO item (label, price) VALUES ('pen', 2), ('mug', 10), ('café', 3), (NULL, 1);"
DUMP = ("SELECT pg_catalog.set_config('search_path', '', false);\n"
        "COPY public.item (label, price) FROM stdin;\nnail\t1\nsaw\t20\n\\.\n")
CHEAP = "SELECT label FROM item WHERE price < 10;"
# Its result shows the rows, the sequence, the session and the tables that an earlier file left.
WITNESS = """PREPARE p AS SELECT 1; INSERT INTO item (label) VALUES ('new');
SELECT id, label, current_setting('work_mem') AS memory, to_regclass('extra')::text AS extra,
    pg_database_size(current_database()) < 30e6 AS is_small FROM item;"""


def native(tests, solution, **keys):
    config = {"solution": "solution", "tests": tests, **keys}
    return {"gradus.yaml": json.dumps(config), "schema.sql": SCHEMA, "few.sql": FEW, "dump.sql": DUMP,
            **{f"solution/{name}": text for name, text in solution.items()}}


def sql(*queries, datasets=("few.sql",), **keys):
    return {"queries": queries, "schema": "schema.sql", "datasets": datasets, **keys}


def words(row):
    return json.dumps(row, ensure_ascii=False)


# name: the submitted text, the status, and words of the feedback
ANSWERS = {
    "select": (CHEAP, "pass", ""),
    "table": ('CREATE TABLE "table" AS SELECT label::text FROM item WHERE price <= 9;', "pass", ""),
    "windows": (b"\xef\xbb\xbf-- cheap\r\n" + CHEAP.encode() + b"\r\n", "pass", ""),
    "committed": ("BEGIN; CREATE VIEW v AS SELECT * FROM item; SELECT label FROM v WHERE price < 10; COMMIT;",
                  "pass", ""),
    "rows": ("SELECT label FROM item WHERE price > 2;", "fail", "2 missing, 1 surplus"),
    "columns": ("SELECT label AS name FROM item;", "fail", "should be (label), but yours are (name)"),
    "type": ("SELECT price AS label FROM item;", "fail", "character varying, but yours has integer"),
    "many": ("SELECT 'x' AS label FROM generate_series(1, 5000);", "fail", "has 5000 rows, but should have 3"),
    "typo": ("SELECT label\nFORM item;", "fail", "LINE 2"),
    "empty": ("-- later\n", "fail", "returns no result"),
    "wide": (CHEAP.encode("utf-16"), "fail", "save it as UTF-8"),
    "huge": (CHEAP + " " * 2**20, "fail", "larger than 1 MiB"),
    "backslash": ("\\set x 1\n" + CHEAP, "fail", "belong to psql"),
    "file": ("SELECT pg_read_file('PG_VERSION') AS label;", "fail", "permission denied"),
    "program": ("COPY item FROM PROGRAM 'true';", "fail", "pg_execute_server_program"),
    "absent": (None, "fail", "absent.sql was not submitted"),
}
DAMAGE = {
    "rolled_back": ("DELETE FROM item; CREATE TABLE extra (); SET work_mem = '1MB'; BEGIN;", "fail"),
    "session": ("PREPARE p AS SELECT 2; SET search_path = ''; SET TRANSACTION READ ONLY;", "fail"),
    "commit": ("DROP TABLE item; CREATE TABLE extra (); COMMIT;", "fail"),
    "after_rollback": ("ROLLBACK; DELETE FROM item; COMMIT; SELECT 1 / 0;", "fail"),
    "role": ("ALTER ROLE student SET work_mem = '1MB'; COMMIT;", "fail"),
    "sequence": ("SELECT setval('item_id_seq', 500);", "fail"),
    "copy": ("COPY item FROM STDIN;", "fail"),
    "gone": ("SELECT pg_terminate_backend(pg_backend_pid());", "fail"),
    "slow": ("DELETE FROM item; SELECT pg_sleep(60);", "timeout"),
}


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    tests = [{"sql": sql(*(f"{name}.sql" for name in ANSWERS))},
             {"name": "dump", "sql": sql("select.sql", datasets=["dump.sql"])},
             {"name": "order", "sql": sql("up.sql", "down.sql", ordered=True)},
             {"name": "quiet", "sql": sql("rows.sql"), "show": "actual"}]
    for name in DAMAGE:
        tests += [{"sql": sql(f"{name}.sql"), "limits": {"time": "1s" if name == "slow" else "30s"}},
                  {"name": f"after {name}", "sql": sql("witness.sql")}]
    by_price = "SELECT label FROM item ORDER BY price"
    solution = {**{f"{name}.sql": CHEAP for name in [*ANSWERS, *DAMAGE]},
                "witness.sql": WITNESS, "up.sql": by_price, "down.sql": by_price + " DESC"}
    work = {**{f"{name}.sql": case[0] for name, case in {**ANSWERS, **DAMAGE}.items() if case[0]},
            "witness.sql": WITNESS, "up.sql": by_price, "down.sql": by_price}
    result = Gradus(tmp_path_factory.mktemp("sql")).grade(native(tests, solution), work)
    return {row["name"].removesuffix(" + few"): row for row in result["tests"]}


def test_each_kind_of_answer_gets_its_verdict_and_its_cause(rows):
    for name, (_, status, cause) in ANSWERS.items():
        assert rows[name]["status"] == status and cause in words(rows[name]), rows[name]
        assert (rows[name]["score"] > 0) == (status == "pass")
    assert rows["dump: select + dump"]["status"] == rows["order: up"]["status"] == "pass"
    assert "order is wrong from row 1" in words(rows["order: down"])
    assert all(text in words(rows["rows"]) for text in ["Missing rows", "pen", "NULL", "Surplus rows", "mug"])
    assert "not the expected one" in words(rows["quiet: rows"])


def test_no_query_affects_the_next(rows):
    for name, (_, status) in DAMAGE.items():
        assert rows[name]["status"] == status, rows[name]
        assert rows[f"after {name}: witness"]["status"] == "pass", rows[f"after {name}: witness"]


def test_a_query_that_fills_the_disk_is_stopped_and_the_next_runs(gradus):
    fill = ("CREATE TABLE extra (t text); ALTER TABLE extra ALTER t SET STORAGE EXTERNAL;"
            "INSERT INTO extra SELECT repeat('x', 1000000) FROM generate_series(1, 600);")
    assignment = native([{"sql": sql("a.sql", "b.sql")}], {"a.sql": CHEAP, "b.sql": WITNESS},
                        limits={"disk": "1MB", "time": "60s"})
    first, second = gradus.grade(assignment, {"a.sql": fill + CHEAP, "b.sql": WITNESS})["tests"]
    assert first["score"] == 0 and ("disk" in words(first) or "space" in words(first)), first
    assert second["status"] == "pass", second


@pytest.mark.parametrize("files, cause", [
    ({"solution/a.sql": "SELECT cost FROM item"}, 'solution/a.sql, run on schema.sql and few.sql: column "cost"'),
    ({"few.sql": "\nINSERT INTO items VALUES (1);"}, 'few.sql:2: ERROR: relation "items" does not exist'),
])
def test_a_fault_in_the_teachers_sql_refuses_the_assignment(gradus, files, cause):
    assignment = gradus.write("assignment", {**native([{"sql": sql("a.sql")}], {"a.sql": CHEAP}), **files})
    done = gradus.run("grade", assignment, gradus.write("student", {"a.sql": CHEAP}), status=2)
    assert cause in done.stderr


@pytest.mark.parametrize("box", ["ordinary user" if os.geteuid() == 0 else "polling"], indirect=True)
def test_the_template_works_for_an_ordinary_user(box):
    Gradus(box.folder).run("init", "lab", "--language", "sql")
    box.write("class/right", {path.name: path.read_text() for path in (box.folder / "lab/solution").iterdir()})
    box.write("class/wrong", {"cheap.sql": "SELECT label FROM item WHERE price <= 10", "ranked.sql": "TABLE item"})
    results = box.results("lab", "--class", "class")
    assert [(result["score"], result["max_score"]) for result in results] == [(10, 10), (3, 10)]


DRIVER = """#!/usr/bin/env python3
from markus_sql_tester import MarkusSQLTester
from markus_tester import MarkusTestSpecs
MarkusSQLTester(specs=MarkusTestSpecs()).run()
"""


def test_markus_marks_each_cell_of_the_matrix(gradus):
    names = ["plain", "sorted", "unsorted", "select", "absent"]
    matrix = {f"{name}.sql": {"few.sql": 2} for name in names}
    matrix["plain.sql"]["nodata"] = 1
    matrix["sorted.sql"]["extra"] = matrix["unsorted.sql"]["extra"] = {"order_by": "price DESC"}
    queries = {f"{name}.sql": f'CREATE TABLE "{name}" AS SELECT label, price FROM shop.item;' for name in names}
    assignment = {"mark.py": DRIVER, "specs.json": json.dumps({"matrix": matrix, "schema_name": "Shop"}),
                  "solution/schema.ddl": SCHEMA, "solution/datasets/few.sql": FEW,
                  **{f"solution/queries/{name}": text for name, text in queries.items()}}
    student = gradus.write("student", {
        # Without a row, nothing shows that bigint and integer are alike.
        "plain.sql": "CREATE VIEW plain AS SELECT label, price::bigint FROM item;",
        "sorted.sql": queries["sorted.sql"], "sorted_order.sql": "SELECT * FROM sorted ORDER BY -price",
        "unsorted.sql": queries["unsorted.sql"], "select.sql": "SELECT label, price FROM item;"})
    done = gradus.run("grade", gradus.write("assignment", assignment), student, "--format", "markus-json")
    [group] = json.loads(done.stdout)["test_groups"]
    assert [(row["name"], row["marks_earned"], row["status"]) for row in group["tests"]] == [
        ("absent + few", 0, "error"), ("plain + few", 2, "pass"), ("plain", 0, "fail"), ("select + few", 0, "error"),
        ("sorted + few", 2, "pass"), ("unsorted + few", 0, "error")]
    assert sum(row["marks_total"] for row in group["tests"]) == 11
    assert "unsorted_order.sql was not submitted" in group["tests"][-1]["output"]


USES_DATABASE = """#!/usr/bin/python3
import json, os, psycopg2
connection = psycopg2.connect(os.environ["DATABASE_URL"])
cursor = connection.cursor()
cursor.execute("CREATE TABLE once (); SELECT rolsuper FROM pg_roles WHERE rolname = current_user")
connection.commit()
print(json.dumps({"name": f"{os.environ['AUTOTESTENV']} {cursor.fetchone()[0]}", "output": "", "marks_earned": 1,
                  "marks_total": 1, "status": "pass"}))
"""


def test_each_of_todays_groups_gets_an_empty_database(gradus):
    group = {"script_files": ["use.py"], "category": ["instructor"]}
    settings = {"testers": [{"tester_type": "custom", "test_data": [group, group]}]}
    result = gradus.grade({"test_settings.json": json.dumps(settings), "use.py": USES_DATABASE}, {"empty": ""})
    assert [(row["name"], row["score"]) for row in result["tests"]] == [("true False", 1)] * 2
