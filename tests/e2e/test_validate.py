"""`validate` in gradus.yaml: checks that must hold before any test runs."""

import json

import pytest

PNG = b"\x89PNG\r\n\x1a\n" + bytes(8)


def grade_all(gradus, entries, submissions, teacher=None, **keys):
    config = json.dumps({"validate": entries, "tests": [{"run": "true"}], **keys})
    folder = gradus.write("lab", {"gradus.yaml": config, **(teacher or {})})
    for name, files in submissions.items():
        gradus.write(f"class/{name}", files)
    return {result["submission"]: result for result in gradus.results(folder, "--class", gradus.folder / "class")}


def places(result):
    assert result["max_score"] == 1 and (result["score"] == 0 or not result["annotations"]), result
    assert result["annotations"] or result["score"] == 1, result
    return sorted(f"{note['file']}:{note['line'] or 0}" for note in result["annotations"])


def check_lines(gradus, entry, cases):
    """Each case is a source whose lines that end with ! are those to be found."""
    file = entry["file"]
    results = grade_all(gradus, [entry], {name: {file: text.replace("!\n", "\n")} for name, text in cases.items()})
    assert {name: places(result) for name, result in results.items()} == {
        name: sorted(f"{file}:{n}" for n, line in enumerate(text.split("\n"), 1) if line.endswith("!"))
        for name, text in cases.items()}
    return results


def test_python_constructs_calls_and_imports(gradus):
    entry = {"file": "a.py", "forbid": ["loops", "recursion", "Pow"], "forbid_imports": ["os.path"],
             "forbid_calls": {"sum": "add them up yourself", "math.sqrt": None, "sort": None, "list": None}}
    results = check_lines(gradus, entry, {
        "words": "\ufeff# for x in sum(y)\r\ntext = 'while sum(1)'\r\n",
        "loops": "while 0:!\n    pass\nx = [i for i in ()]!\ny = 2 ** 3!\n",
        "variable": "def f(v: list):\n    sum = 0\n    return sum, isinstance(v, list)\nsum = 1\nprint(sum)\n",
        "own": "def sum(v):\n    return 0\nclass A:\n    def sort(self): pass\nsum(A().sort())\n",
        "rebound": "sum = sum([1])!\nprint(sum)\n",
        "aliases": "import math as m\nfrom math import sqrt as r\nm.sqrt(1)!\nr(1)!\nf = sum!\n[].sort()!\n",
        "star": "from math import *\nsqrt(2)!\n",
        "imports": "import os\nfrom os import path!\n__import__('os.path')!\n",
        "mutual": "def a():\n    b()!\ndef b():\n    a()!\ndef c():\n    a()\n",
        "method": "class A:\n    def pop(self):\n        self.items.pop()\n    def f(self):\n        self.f()!\n",
        "syntax": "x = 1\ndef f()!\n",
    })
    said = json.dumps(results["rebound"])
    assert "a.py:1: add them up yourself\\n    sum = sum([1])" in said


def test_rules_for_one_function(gradus):
    results = check_lines(gradus, {"file": "a.py", "in": ["total", "A.f"], "forbid": "for"}, {
        "elsewhere": "def total(): pass\nclass A:\n    def f(s): pass\ndef f():\n    for x in (): pass\n",
        "inside": "def total():\n    for x in ():!\n        pass\nclass A:\n    def f(s):\n"
                  "        for x in (): pass!\n",
    })
    assert results["elsewhere"]["score"] == 1
    result = grade_all(gradus, [{"file": "a.py", "in": "gone", "forbid": "for"}], {})["inside"]
    assert result["score"] == 0 and "there is no function named gone" in json.dumps(result)


def test_allowed_nodes_and_imports(gradus):
    entry = {"file": "a.py", "allow_only": ["numbers", "BinOp", "Add", "imports"], "allow_imports": ["math"]}
    check_lines(gradus, entry, {"sums": "import math\n1 + 2\n", "times": "1\n1 * 2!\n", "os": "import os!\n"})


@pytest.mark.parametrize("compiler", ["gcc -std=c11 -Wall -Werror -O2", "clang"])
def test_c_calls_as_the_compiler_sees_them(gradus, compiler):
    entry = {"file": "a.c", "compiler": compiler,
             "forbid_calls": ["strlen", "puts", "memcpy", "scanf", "isdigit", "assert", "malloc"]}
    top = "#include <assert.h>\n#include <ctype.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
    results = check_lines(gradus, entry, {
        "words": top + '/* strlen(s) */\nconst char *s = "strlen(s)";\nstruct { int puts; } t;\n'
                       "int f(int malloc) { static int memcpy; return malloc + t.puts + memcpy++; }\n",
        "own": 'static int strlen(char *s) { return !s; }\nint f(void) { return strlen("a"); }\n',
        "introduced": top + 'struct big { char c[99999]; } a, b;\nvoid f(void) { a = b; printf("hi\\n"); }\n',
        "macro": top + '#define L(s) str##len(s)\nint f(void) {\n    return L("abc");!\n}\n',
        "pointer": top + "void *(*get)(size_t) = malloc;!\nvoid *f(void) {\n    void *p = puts;!\n    return p;\n}\n",
        "library": top + 'int f(int c) {\n    scanf("%d", &c);!\n    assert(c);!\n    c = isdigit(c);!\n'
                         '    return __builtin_strlen("a");!\n}\n',
    })
    assert 'a.c:8: using strlen() is not allowed\\n    return L(\\"abc\\");' in json.dumps(results["macro"])


def test_c_headers_and_several_files(gradus):
    entry = {"file": "*.c", "forbid_headers": ["string.h", "stdint.h"], "forbid_calls": "strlen"}
    teacher = {"main.c": "#include <string.h>\nint main(int c, char **v) { return strlen(*v); }\n",
               "given.h": "#include <string.h>\n"}
    results = grade_all(gradus, [entry], {
        "system": {"a.c": '// #include <string.h>\n#include <inttypes.h>\n#include "given.h"\n'},
        "again": {"a.c": "#include <inttypes.h>\n#define H <stdint.h>\n#include H\n"},
        "indirect": {"a.c": '#include "my.h"\n', "b.c": '#include "my.h"\n', "my.h": '\ufeff#include "string.h"\r\n'},
        "own": {"a.c": '#include "string.h"\n#include "string.h"\nint f(void) { return strlen(0); }\n',
                "b.c": "int strlen(char *s) { return 0; }\n", "string.h": "#pragma once\nint strlen(char *);\n"},
        "broken": {"a.c": "int f(void) { return strlen(0) }\n"},
    }, teacher, files=list(teacher))
    broken = results.pop("broken")
    assert broken["score"] == 0 and "a.c:1:" in json.dumps(broken) and "gradus_use" not in json.dumps(broken)
    assert {name: places(result) for name, result in results.items()} == {
        "system": [], "again": ["a.c:3"], "indirect": ["my.h:1"], "own": []}
    assert 'is not allowed\\n    #include \\"string.h\\""' in json.dumps(results["indirect"])


def test_text_formats_and_imports(gradus):
    good = {"q.sql": "\ufeffselect a\r\n", "p.png": PNG, "r.html": "<!DOCTYPE html><p>a", "m.py": "class A: n = 1"}
    results = grade_all(gradus, [
        {"file": "m.py", "defines": {"A.n": "a number"}, "stop": True},
        {"file": "*.sql", "forbid_text": "SELECT *", "ignore_case": True, "only_pattern": ["^select", "a$"],
         "hint": "Name the columns."},
        {"file": "p.png", "format": "image"},
        {"file": "r.html", "format": "html"},
    ], {
        "good": good,
        "all": {**good, "q.sql": "\nselect * from t\n", "p.png": b"GIF89a", "r.html": "<!DOCTYPE html>\n<b></i>"},
        "rewrites": {**good, "q.sql": "select b", "m.py": "open('q.sql', 'w')\nclass A: n = 1"},
        "stops": {**good, "p.png": b"", "m.py": "class A: n = None"},
        "exits": {**good, "m.py": "import os; os._exit(0)"},
        "latin": {**good, "q.sql": b"caf\xe9"},
        "absent": {"m.py": good["m.py"]},
    })
    assert {name: places(results[name]) for name in ("good", "all", "rewrites", "stops")} == {
        "good": [], "all": ["p.png:0", "q.sql:2", "r.html:2"], "rewrites": ["q.sql:1"], "stops": ["m.py:0"]}
    for name, words in {"all": "Name the columns.", "stops": "A.n is not defined: a number", "exits": "did not finish",
                        "latin": "q.sql is not UTF-8", "absent": "p.png is missing"}.items():
        assert results[name]["score"] == 0 and words in json.dumps(results[name]), results[name]


@pytest.mark.parametrize("entry, words", [
    ("{file: a.py}", "checks nothing"),
    ("{forbid: loops}", "validate[0].file"),
    ("{file: a.py, forbid: loop}", "did you mean 'loops'"),
    ("{file: a.c, forbid: loops}", "has a check for Python"),
    ("{file: a.c, forbid_calls: goto}", "'goto' is not a function's name"),
    ("{file: a.c, forbid_calls: puts, in: main}", "applies to none"),
    ("{file: a.py, forbid_headers: string.h}", "is for .c and .h files"),
    ("{file: a.txt, forbid_pattern: '('}", "bad regular expression"),
    ("{file: '**/a.py', syntax: true}", "only within one folder"),
])
def test_mistakes_are_refused(gradus, entry, words):
    folder = gradus.write("lab", {"gradus.yaml": f"validate: [{entry}]\ntests: [{{run: cat}}]"})
    assert words in gradus.run("grade", folder, gradus.write("student", {"a": ""}), status=2).stderr


def test_a_missing_compiler_is_not_a_zero(gradus):
    config = "validate: [{file: a.c, forbid_calls: puts, compiler: gcc-99}]\ntests: [{run: cat}]"
    result = gradus.grade({"gradus.yaml": config}, {"a.c": ""}, status=None)
    assert "gcc-99" in result["error"] and not result["tests"]
