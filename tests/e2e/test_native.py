"""What each key of gradus.yaml does to a grade."""

import json
import os
import shlex

import pytest
import yaml

ANY_WORK = {"work.txt": "work\n"}


def grade(gradus, config, *arguments, teacher=None, student=None, **options):
    """`config` is YAML text, or data to write as YAML."""
    text = config if isinstance(config, str) else yaml.safe_dump(config, sort_keys=False)
    return gradus.grade({"gradus.yaml": text, **(teacher or {})}, student or ANY_WORK, *arguments, **options)


def statuses(result):
    return [test["status"] for test in result["tests"]]


def names(result):
    return [test["name"] for test in result["tests"]]


def assert_all_pass(result):
    assert set(statuses(result)) == {"pass"}, json.dumps(result, indent=1)


def prints(text):
    return "printf " + shlex.quote(text)


def test_only_tests_is_required(gradus):
    result = grade(gradus, "tests:\n  - run: 'true'\n  - run: 'false'\n")
    assert (result["assignment"], result["score"], result["max_score"]) == ("assignment", 1, 2)
    assert names(result) == ["Test 1", "Test 2"]


@pytest.mark.parametrize("file, given, name", [
    ("gradus.yml", "lab", "lab"), ("gradus.yml", "lab/gradus.yml", "lab"), ("week2.yaml", "lab/week2.yaml", "week2"),
])
def test_other_config_names(gradus, file, given, name):
    gradus.write("lab", {file: "tests: [{run: cat in.txt, files: in.txt, expect: hi}]", "in.txt": "hi"})
    [result] = gradus.results(given, gradus.write("student", ANY_WORK))
    assert (result["assignment"], result["score"]) == (name, 1)


def test_config_with_bom_and_crlf(gradus):
    config = "\ufeffname: Lab\ntests:\n  - run: |\n      echo a\n      echo b\n    expect: |\n      a\n      b\n"
    result = grade(gradus, config.replace("\n", "\r\n"))
    assert (result["assignment"], result["score"]) == ("Lab", 1)


@pytest.mark.parametrize("keys, right, wrong", [
    ({"expect": "a\nb"}, "a  \\r\\nb\\r\\n\\n", " a\\nb"),
    ({"expect": ""}, "", "x"),
    ({"expect": "a\n", "strict": True}, "a\\n", "a"),
    ({"expect": "a\n", "strict": True}, "a\\n", "a\\r\\n"),
    ({"expect": "Yes", "ignore_case": True}, "yES", "no"),
    ({"expect": "42", "compare": "contains"}, "Answer: 42!", "Answer: 4 2"),
    ({"expect": "42", "compare": "included"}, "Answer: 42!", "24"),
    ({"expect": "^\\d+ ms$\n", "compare": "regex"}, "took\\n12 ms\\n", "twelve ms"),
    ({"expect": "^ok\\S$", "compare": "regex", "ignore_case": True}, "OK!", "OK"),
    ({"expect": "a b c", "compare": "tokens"}, " a\\nb\\t c", "a bc"),
    ({"expect": "0.5", "compare": "numbers"}, "0.5000001", "0.501"),
    ({"expect": "pi 3.14", "tolerance": 0.01}, "pi 3.1416", "pi 3.2"),
    ({"expect": "1000", "tolerance": "1%"}, "1009", "1011"),
    ({"expect": "ans 5\n", "compare": "contains"}, "the ans 5", "ans 55"),
    ({"expect": "a\nb\nb", "compare": "unordered-lines"}, "b\\na\\nb", "a\\na\\nb"),
])
def test_comparisons(gradus, keys, right, wrong):
    result = grade(gradus, {"tests": [{"run": prints(right), **keys}, {"run": prints(wrong), **keys}]})
    assert statuses(result) == ["pass", "fail"]


def test_scalars_stay_as_written(gradus):
    assert_all_pass(grade(gradus, """
tests:
  - {run: echo 007, expect: 007}
  - {run: echo 1.10, expect: 1.10}
  - {run: cat, input: no, expect: no}
  - run: printf '[%s]'
    args: [010, "a  b", "$HOME; *", "", "it's"]
    expect: "[010][a  b][$HOME; *][][it's]"
"""))


def test_input(gradus):
    assert_all_pass(grade(gradus, """
tests:
  - {run: wc -c, input: abc, expect: 4}
  - {run: wc -c, input: "abc\\n", expect: 4}
  - {run: wc -c, input: abc, strict: true, expect: "3\\n"}
  - {run: wc -c, input: "", expect: 0}
  - {run: wc -c, expect: 0}
  - {run: wc -c, input_file: open.txt, expect: 3}
  - {run: wc -c, input_file: windows.txt, expect: 2}
  - {run: wc -c, input_file: windows.txt, strict: true, expect: "6\\n"}
  - {run: wc -c, input_file: binary, expect: 3}
  - {run: echo a, expect_file: windows.txt}
""", teacher={"open.txt": "abc", "windows.txt": "\ufeffa\r\n", "binary": b"\0\r\n"}))


def test_exit_status(gradus):
    result = grade(gradus, """
tests:
  - {run: echo a; exit 3, expect: a}
  - {run: exit 3, exit: 3}
  - {run: exit 0, exit: 3}
  - {run: exit 3, exit: any}
  - {run: kill -SEGV $$, exit: any}
""")
    assert statuses(result) == ["fail", "pass", "fail", "pass", "fail"]


def test_stderr(gradus):
    result = grade(gradus, """
defaults: {run: echo Bad input >&2}
tests:
  - stderr: Bad input
  - stderr: ""
  - stderr: {expect: bad, compare: contains, ignore_case: true}
  - stderr: {expect_file: err.txt}
  - {stderr: Bad input, strict: true}
  - expect: Bad input
""", teacher={"err.txt": "Bad input\r\n"})
    assert statuses(result) == ["pass", "fail", "pass", "pass", "fail", "fail"]


def test_creates(gradus):
    result = grade(gradus, r"""
tests:
  - {run: echo hi > out, creates: {out: hi}}
  - {run: echo ho > out, creates: {out: hi}}
  - run: echo anything > out
    creates:
      out:
  - run: "true"
    creates:
      out:
  - {run: echo anything > out, creates: {out: ""}}
  - {run: mkdir d; echo 1.01 > d/n, creates: {d/n: {expect: 1, tolerance: 0.1}}}
  - {run: printf '\0\r\n' > out, creates: {out: {expect_file: image}}}
  - {run: printf '\0\n' > out, creates: {out: {expect_file: image}}}
""", teacher={"image": b"\0\r\n"})
    assert statuses(result) == ["pass", "fail", "pass", "fail", "fail", "pass", "pass", "fail"]


@pytest.mark.parametrize("checker", ["python3 judge/even.py", "./judge/even.py", "judge/even.py", "even.sh"])
def test_checker(gradus, checker):
    teacher = {
        "judge/even.py": "#!/usr/bin/env python3\nimport sys, rule\nsys.exit(rule.judge(open(sys.argv[3]).read()))\n",
        "judge/rule.py": "def judge(text):\n    print('Print an even number.')\n    return int(text) % 2\n",
        "even.sh": "#!/bin/sh\ncat advice.txt; [ $(($(cat \"$3\") % 2)) = 0 ]\n",
        "advice.txt": "Print an even number.",
    }
    config = {"defaults": {"checker": checker}, "tests": [{"run": "echo 4"}, {"run": "echo 5"}]}
    result = grade(gradus, config, teacher=teacher)
    assert statuses(result) == ["pass", "fail"]
    assert "Print an even number." in result["tests"][1]["output"]


def test_cases_are_in_natural_order_and_share_their_points(gradus):
    teacher = {f"t/{number}.{end}": f"{number}\n" for number in (10, 2, 1) for end in ("in", "out")}
    teacher["t/._1.in"] = b"\0"
    result = grade(gradus, """
defaults: {run: cat}
tests:
  - {cases: t/*.in, points: 10}
  - {name: Again, cases: t/, points: 0.1}
""", teacher=teacher)
    assert names(result) == ["t/1", "t/2", "t/10", "Again: 1", "Again: 2", "Again: 10"]
    assert (result["score"], result["max_score"]) == (10.1, 10.1)
    assert result["tests"][0]["max_score"] == pytest.approx(10 / 3, abs=0.01)


def test_cases_saved_on_windows_and_in_subfolders(gradus):
    teacher = {"t/a/1.in": "\ufeffab\r\ncd\r\n", "t/a/1.out": "\ufeff6\r\n", "t/b/c/1.in": "", "t/b/c/1.out": "0"}
    result = grade(gradus, "tests: [{cases: 't/**/*.in', run: wc -c}]", teacher=teacher)
    assert (names(result), result["score"]) == (["t/a/1", "t/b/c/1"], 1)


def test_needs_may_name_later_tests_and_groups(gradus):
    result = grade(gradus, """
tests:
  - {name: After all, run: "true", needs: [Group]}
  - {name: After one, run: "true", needs: "Group: 1"}
  - {name: Chained, run: "true", needs: [After all]}
  - {name: Group, cases: "*.in", run: cat}
""", teacher={"1.in": "a", "1.out": "a", "2.in": "a", "2.out": "b"})
    assert statuses(result) == ["skipped", "pass", "skipped", "pass", "fail"]
    assert (result["score"], result["max_score"]) == (1.5, 4)


def test_defaults_give_way_and_merge(gradus):
    result = grade(gradus, """
env: {A: top, B: top, C: top}
defaults:
  run: cat
  input: shared
  expect: shared
  points: 2.5
  needs: [First]
  env: {B: default, C: default}
tests:
  - name: First
  - {input_file: own.txt, expect_file: own.txt, points: 1}
  - {run: echo $A $B $C, env: {C: own}, expect: top default own}
""", teacher={"own.txt": "own"})
    assert_all_pass(result)
    assert result["score"] == 6


def test_each_test_starts_from_what_the_build_left(gradus):
    assert_all_pass(grade(gradus, """
env: {WORD: built}
build: [echo $WORD > a, cp a b]
tests:
  - {setup: echo more >> b, run: cat b; rm a work.txt, expect: "built\\nmore"}
  - {run: cat a b work.txt, expect: "built\\nbuilt\\nwork"}
"""))


def test_a_failed_build_skips_every_test(gradus):
    result = grade(gradus, "build: [echo no luck; false, 'true']\ntests: [{run: 'true'}, {run: 'true'}]")
    assert (result["status"], result["score"], result["max_score"]) == ("graded", 0, 2)
    assert statuses(result) == ["skipped", "skipped"]
    assert "no luck" in json.dumps(result)


def test_limits_merge_and_spare_the_build(gradus):
    result = grade(gradus, """
limits: {time: 300ms, output: 1K}
build: sleep 0.5; seq 1000
tests:
  - run: sleep 30
  - {run: sleep 0.5, limits: {time: 30s}}
  - {run: seq 1000, limits: {time: 30s}}
  - {run: seq 1000, limits: {time: 30s, output: 1M, cpu: 20s, memory: 1G, processes: 50, disk: 9M, files: 99}}
""")
    assert statuses(result) == ["timeout", "pass", "fail", "pass"]


def test_the_build_has_limits_of_its_own(gradus):
    assert grade(gradus, "build: {run: sleep 30, limits: {time: 200ms}}\ntests: [{run: 'true'}]")["score"] == 0


def test_submit_and_ignore(gradus):
    config = """
submit: [main.c, "*.h", docs/]
ignore: ["*.o"]
tests: [{run: ls, expect: "a.h\\ndocs\\nextra\\nmain.c"}]
"""
    files = {"a.h": "", "docs/plan": "", "extra": "", "main.o": ""}
    missing = grade(gradus, config, student=files)
    assert (missing["status"], missing["score"], missing["max_score"]) == ("graded", 0, 1)
    assert "main.c" in json.dumps(missing)
    assert_all_pass(grade(gradus, config, student={**files, "main.c": ""}))


@pytest.mark.parametrize("files, listing", [
    ("lib/a.h", "lib/a.h work.txt"),
    ("lib", "lib/a.h lib/sub/b.h work.txt"),
    ("lib/", "a.h sub/b.h work.txt"),
    (["lib/sub/", "./top.txt"], "b.h top.txt work.txt"),
    ({"x/y.h": "lib/a.h", "inc": "lib/sub/", "z": {"content": "z"}}, "inc/b.h work.txt x/y.h z"),
])
def test_files(gradus, files, listing):
    test = {"run": "find * -type f | sort", "compare": "tokens", "expect": listing}
    teacher = {"lib/a.h": "", "lib/sub/b.h": "", "top.txt": ""}
    assert_all_pass(grade(gradus, {"files": files, "tests": [test]}, teacher=teacher))


def test_teachers_files_replace_the_students_and_a_tests_files_are_its_own(gradus):
    assert_all_pass(grade(gradus, """
files: driver.sh
tests:
  - {run: ./driver.sh; cat data, files: {data: {content: "007"}}, expect: "teacher\\n007"}
  - run: test ! -e data
""", teacher={"driver.sh": "#!/bin/sh\necho teacher\n"}, student={"driver.sh": "#!/bin/sh\necho student\n"}))


def test_a_copied_folder_leaves_its_secrets_behind(gradus):
    secrets = ["answer/main.c", "1.out", "want.txt", "hidden.txt", "hidden-input.txt", "check.sh", "test_it.py"]
    folder = gradus.write("assignment", {f"all/{path}": "" for path in ["1.in", "open.txt", *secrets]})
    (folder / "all/config-link").symlink_to("../gradus.yaml")
    (folder / "all/answer-link").symlink_to("answer/main.c")
    config = """
solution: all/answer
files: all/
defaults: {run: "true"}
tests:
  - {run: ls, compare: tokens, expect: 1.in open.txt work.txt}
  - {run: cat all/hidden.txt, files: all/hidden.txt, input_file: all/hidden-input.txt, visibility: hidden}
  - cases: all/*.in
  - expect_file: all/want.txt
  - checker: sh all/check.sh
  - pytest: all/test_it.py
"""
    assert statuses(grade(gradus, config))[:5] == ["pass"] * 5
    assert "copied without answers" in gradus.run("grade", "assignment", "student").stderr


def test_hash_covers_the_named_files_and_no_class_beside_them(gradus):
    def hash_with(files):
        gradus.write("lab", files)
        return gradus.results("lab", "lab/class/ann")[0]["assignment_hash"]

    first = hash_with({"gradus.yaml": "tests: [{cases: '*.in', run: cat}]", "1.in": "", "1.out": "", "class/ann/a": ""})
    assert hash_with({"class/bob/2.in": "", "notes.txt": ""}) == first
    assert hash_with({"1.out": "changed"}) != first


def test_cases_are_not_taken_from_the_class(gradus):
    gradus.write("lab", {"gradus.yaml": "tests: [{cases: '**/*.in', run: cat}]", "t/1.in": "", "t/1.out": "",
                         "class/ann/mine.in": "", "class/ann/mine.out": ""})
    [result] = gradus.results("lab", "--class", "lab/class")
    assert names(result) == ["t/1"]


def test_path_adds_tools(gradus):
    gradus.write("tools", {"course-tool": "#!/bin/sh\necho found\n"})
    config = "path: ../tools\nrequires: [course-tool]\ntests: [{run: course-tool, expect: found}]"
    assert_all_pass(grade(gradus, config))


def test_a_missing_required_program_is_not_a_zero(gradus):
    gradus.write("lab", {"gradus.yaml": "requires: [no-such-compiler]\ntests: [{run: 'true'}]"})
    done = gradus.run("grade", "lab", gradus.write("student", ANY_WORK), status=3)
    assert "no-such-compiler" in done.stdout + done.stderr


@pytest.mark.parametrize("network, status", [(True, "pass"), (False, "fail")])
def test_network_shares_the_hosts_namespace(gradus, network, status):
    test = {"run": "readlink /proc/self/ns/net", "expect": os.readlink("/proc/self/ns/net")}
    assert statuses(grade(gradus, {"network": network, "allow_32_bit": True, "tests": [test]})) == [status]


PYTEST_TEACHER = {
    "tests/conftest.py": "import pytest\n@pytest.fixture\ndef two():\n    return 2\n",
    "tests/test_calc.py": "import calc\ndef test_two(two):\n    assert calc.double(two) == 4\n"
                          "def test_three():\n    assert calc.double(3) == 6\n",
}
SQUARES = {"calc.py": "def double(n):\n    return n * n\n"}


def test_pytest_scoring_and_selection(gradus):
    result = grade(gradus, """
submit: [calc.py]
defaults: {points: 3}
tests:
  - pytest: tests/test_calc.py
  - {name: Whole, pytest: [tests/test_calc.py], scoring: all_or_nothing}
  - pytest: tests/test_calc.py::test_two
  - {name: Chosen, pytest: tests/test_calc.py, args: [-k, three]}
  - run: test ! -e tests
""", teacher=PYTEST_TEACHER, student=SQUARES)
    assert [test["score"] for test in result["tests"]] == [1.5, 0, 3, 0, 3]


DROP_A_TEST = "def pytest_collection_modifyitems(items):\n    del items[1:]\n"


@pytest.mark.parametrize("extra", [
    {"conftest.py": DROP_A_TEST},
    {"tests/conftest.py": DROP_A_TEST},
    {"pytest.ini": "[pytest]\naddopts = -k two\n"},
    {"tox.ini": "[pytest]\naddopts = -k two\n"},
    {"pyproject.toml": "[tool.pytest.ini_options]\naddopts = '-k two'\n"},
    {"tests/test_calc.py": "def test_nothing():\n    pass\n"},
    {"pytest.py": "print('2 passed')\n"},
], ids=lambda extra: next(iter(extra)))
def test_students_cannot_configure_pytest(gradus, extra):
    config = "submit: calc.py\ntests: [{pytest: tests/test_calc.py, points: 4}]"
    assert grade(gradus, config, teacher=PYTEST_TEACHER, student={**SQUARES, **extra})["score"] == 2


def test_a_submitted_module_may_share_a_standard_name(gradus):
    teacher = {"test_it.py": "import colorsys\ndef test_mine():\n    assert colorsys.MINE\n"}
    config = "submit: colorsys.py\ntests: [{pytest: test_it.py}]"
    assert_all_pass(grade(gradus, config, teacher=teacher, student={"colorsys.py": "MINE = True\n"}))


# Toronto's clocks go forward on 14 March 2027 and back on 7 November.
@pytest.mark.parametrize("due, late, submitted, score", [
    ("2027-02-01 23:59", "{per_day: 10%}", "2027-02-01 23:59", 8),
    ("2027-02-01 23:59", "{per_day: 10%}", "2027-02-02T04:58:00Z", 8),
    ("2027-02-01 23:59", "{per_day: 10%}", "2027-02-02 00:01", 7.2),
    ("2027-02-01", "{per_day: 10%}", "2027-02-01 23:59:59", 8),
    ("2027-02-01 23:59", "{per_day: 10%, grace: 5m}", "2027-02-02 00:03", 8),
    ("2027-02-01 23:59", "{per_day: 10%, grace: 5m}", "2027-02-02 00:05", 7.2),
    ("2027-02-01 23:59", "{per_day: 10%}", "2027-02-04 12:00", 5.6),
    ("2027-02-01 23:59", "{per_day: 10%, max: 25%}", "2027-02-09 12:00", 6),
    ("2027-02-01 23:59", "{per_day: 1.5}", "2027-02-03 12:00", 5),
    ("2027-02-01 23:59", "{per_day: 3 points}", "2027-02-09 12:00", 0),
    ("2027-03-13 23:59", "{per_day: 10%}", "2027-03-15 00:30", 6.4),
    ("2027-11-06 23:59", "{per_day: 10%}", "2027-11-07 23:30", 7.2),
])
def test_late_policy(gradus, due, late, submitted, score):
    config = f"due: {due}\ntimezone: America/Toronto\nlate: {late}\n" \
             "tests: [{run: 'true', points: 8}, {run: 'false', points: 2}]"
    result = grade(gradus, config, "--submitted-at", submitted)
    assert (result["score"], result["max_score"]) == (score, 10)
    assert sum(adjustment["points"] for adjustment in result["adjustments"]) == pytest.approx(score - 8)


@pytest.mark.parametrize("output_format", ["text", "json", "markdown", "junit", "csv"])
def test_student_view_leaks_nothing(gradus, output_format):
    gradus.write("lab", {"gradus.yaml": """
due: 2999-01-01
defaults: {run: cat, input: SECRET-in, expect: SECRET-out}
tests:
  - {name: SECRET-a, visibility: hidden, hint: SECRET-hint, points: 1000}
  - {name: SECRET-b, visibility: after_due}
  - {name: SECRET-c, visibility: after_published}
  - {name: Actual, show: actual, input: shown-input}
  - {name: Contains, show: actual, input: shown-input, compare: contains}
  - {name: Tokens, show: actual, input: shown-input, compare: tokens}
  - {name: Cause, show: cause, hint: shown-hint, args: [SECRET-argument]}
  - {name: Waits, needs: SECRET-a}
"""})
    command = ["grade", "lab", gradus.write("student", ANY_WORK), "--format", output_format]
    view = gradus.run(*command, "--student-view")
    assert "SECRET" not in view.stdout + view.stderr
    assert "1000" not in view.stdout or output_format in ("json", "junit")
    if output_format != "csv":
        assert "shown-input" in view.stdout and "shown-hint" in view.stdout
        assert "SECRET-out" in gradus.run(*command).stdout


def test_after_due_tests_appear_once_it_has_passed(gradus):
    config = "due: 2020-01-01\ntests: [{run: 'true', visibility: after_due}, {run: 'true', visibility: hidden}]"
    result = grade(gradus, config, "--student-view")
    assert (names(result), result["score"], result["max_score"]) == (["Test 1"], 1, 1)
