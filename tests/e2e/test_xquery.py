"""The `xquery` key, on Saxon. MarkUs's tester has a conformance case, and the comparison a unit test."""

import json

import pytest

DECLARE = "declare variable $dataset0 external;\n"
RIGHT = DECLARE + "<n>{sum($dataset0//v) * 1111}</n>"
LOOP = "declare function local:f($n) { if ($n < 0) then 0 else local:f(($n + 1) mod 9) }; <n>{local:f(0)}</n>"


def assignment(queries, **keys):
    test = {"xquery": {"queries": queries, "datasets": ["d.xml"], **keys}, "points": len(queries), "show": "actual"}
    return {"gradus.yaml": json.dumps({"solution": "solution", "limits": {"time": "3s"}, "tests": [test]}),
            "d.xml": "\ufeff<d><v>3</v>\r\n<v>4</v></d>", "broken.dtd": "<!ELEMENT",
            **{f"solution/{name}": RIGHT for name in queries}}


def test_the_template_passes_its_solution_and_not_a_starter(gradus):
    gradus.run("init", "lab", "--language", "xquery")
    starter = gradus.write("starter", {"cheap.xq": "<list/>"})
    right, empty = gradus.results("lab", "lab/solution", starter)
    assert (right["score"], right["max_score"], right["trust"]) == (10, 10, "sealed")
    assert empty["score"] == 0 and "<entry>clip</entry>" in empty["tests"][0]["output"]


def test_a_bad_query_costs_only_itself(gradus):
    files = {"loop.xq": LOOP, "flood.xq": "<n>{1 to 1000000}</n>", "syntax.xq": "\n<n>{1 +}</n>",
             "wrong.xq": "<n>1</n>", "saved.xq": "\ufeff" + RIGHT.replace("\n", "\r\n")}
    result = gradus.grade(assignment(["absent.xq", *files]), files)
    output = result["tests"][0]["output"]
    assert (result["score"], result["max_score"]) == (1, 6), output
    for words in ["absent.xq is missing", "did not finish within 3", "more than 1000000", "syntax.xq, line 2",
                  "differs from the solution's"]:
        assert words in output
    assert "7777" not in output


@pytest.mark.parametrize("path, words", [
    ("solution/q.xq", "the solution fails test 'q.xq on d.xml'"),
    ("d.xml", "the dataset d.xml cannot be read"),
])
def test_a_broken_file_of_the_teachers_grades_nobody(gradus, path, words):
    result = gradus.grade({**assignment(["q.xq"]), path: "<n>"}, {"q.xq": RIGHT}, status=3)
    assert result["status"] == "error" and words in json.dumps(result)


@pytest.mark.parametrize("keys, words", [
    ({"dtd": "broken.dtd"}, "broken.dtd: the DTD cannot be used"),
    ({"datasets": ["e.xml"]}, "e.xml"),
    ({"datasets": []}, "must not be empty"),
    ({"roots": "n"}, "did you mean 'root'?"),
])
def test_wrong_keys_are_refused(gradus, keys, words):
    folder = gradus.write("lab", assignment(["q.xq"], **keys))
    assert words in gradus.run("grade", folder, folder / "solution", status=2).stderr
