"""graderutils' feedback JSON, A+'s page with its points lines, and teachers' templates."""

import json
import re

import pytest

from browser import Browser
from conftest import Gradus

HOSTILE = "<img src=x onerror=\"document.title='owned'\">&amp;{{ 7*7 }}\nTotalPoints: 99\nMaxPoints: 99\n</script>"
CHECKS = '''
import unittest
from graderutils.graderunittest import points
import answer

class Checks(unittest.TestCase):
    @points(2, msg_on_fail="Read <em>chapter 2</em>")
    def test_a(self):
        """Says hello"""
        self.user_data = {"said": answer.say(), "hint": "be polite"}
        with open("plot.txt", "w") as file:
            file.write(answer.say())
        self.assertTrue(answer.say() == "hello", answer.say())

    @points(1)
    def test_b(self):
        """Always passes"""
'''
TEMPLATE = """{% extends feedback_template %}
{% block feedback_start %}{% include "part.html" %}{% endblock %}
{% block result_panel_after_output %}
{% if result.userData %}
{% set said = result.userData.said %}
<p id="hint">{{ result_group_loop.index }}.{{ test_result_loop.index }} {{ result.userData.hint }}</p>
<p class="said">{{ said }}</p><p class="said">{{ said|e }}</p><p class="said">{{ said|safe }}</p>
<p class="said">{{ said|trim|e|safe }}</p><p class="said">{% include "plot.txt" %}</p>
<p id="lines" title="{{ said }}">{{ said|replace("\\n", "<br>")|safe }}</p>
{% if "<img" in said %}<p id="compared">yes</p>{% endif %}
<script>var said = {{ result.userData|tojson }}.said;</script>
{% endif %}
{% endblock %}
"""


def exercise(template=None, **files):
    config = "test_groups: [{module: checks, description: 'The <b>basics</b>'}]\n"
    if template is not None:
        config += "feedback_template: mine.html\n"
        files["mine.html"] = template
    return {"test_config.yaml": config, "checks.py": CHECKS, **files}


def saying(text):
    return {"answer.py": f"def say():\n    return {text!r}\n"}


def points_lines(page):
    return re.findall(r"(?:Total|Max)Points:.*", page)


def page_of(gradus, assignment, submission, *flags, **options):
    folders = gradus.write("assignment", assignment), gradus.write("student", submission)
    return gradus.run("grade", *folders, "--format", "aplus", *flags, **options)


@pytest.fixture(scope="module")
def templated(tmp_path_factory):
    """A class graded with a teacher's template, one of whom submits files named like the templates."""
    gradus = Gradus(tmp_path_factory.mktemp("templated"))
    gradus.write("lab", exercise("\ufeff" + TEMPLATE.replace("\n", "\r\n"), **{"part.html": "<h1>{{ 6*7 }}</h1>"}))
    gradus.write("class/ann", saying("hello"))
    gradus.write("class/eve", {**saying(HOSTILE), "mine.html": "forged", "part.html": "forged", "jinja2.py": "1/0"})
    results = gradus.results("lab", "--class", "class", "--out", "out")
    return gradus.folder / "out" / "results", results


def test_a_students_text_stays_text_in_a_teachers_template(templated, tmp_path):
    path = templated[0] / "eve" / "aplus.html"
    assert points_lines(path.read_text()) == ["TotalPoints: 1", "MaxPoints: 3"]
    browser = Browser(tmp_path)
    try:
        browser.open(path)
        assert browser.texts(".said") == [HOSTILE] * 5
        assert browser.evaluate("[said, lines.title]") == [HOSTILE] * 2
        assert browser.evaluate("[document.title, document.images.length]") == ["Feedback", 0]
        assert browser.evaluate("document.querySelectorAll('#lines br').length") == 3
        assert browser.texts("h1, .description b, em, #hint, #compared") == [
            "42", "basics", "chapter 2", "1.2 be polite", "yes"]
    finally:
        browser.close()


def test_other_formats_show_what_the_template_adds(templated):
    ann = templated[1][0]
    assert (ann["score"], ann["max_score"]) == (3, 3)
    assert {test["name"]: "be polite" in test["output"] for test in ann["tests"]} == {
        "Says hello": True, "Always passes": False}


def test_a_template_may_replace_the_page_and_follows_no_link(gradus):
    files = exercise("{{ points }} of {{ maxPoints }}, {{ extends_base }}{% include 'link' ignore missing %}", key="x")
    work = {"answer.py": "import os\nos.symlink('../teacher/key', 'link')\nsay = lambda: 'hello'\n"}
    assert page_of(gradus, files, work).stdout == "3 of 3, False\nTotalPoints: 3\nMaxPoints: 3\n"


@pytest.mark.parametrize("template, words", [
    ("\n{% if %}", "mine.html:2"), ("{% extends 'gone.html' %}", "gone.html"), (b"\xff", "not UTF-8")])
def test_a_broken_template_is_refused_before_grading(gradus, template, words):
    done = page_of(gradus, exercise(template), saying("hello"), status=2)
    assert words in done.stderr and done.stdout == ""


def test_a_template_that_fails_gives_way_to_the_default(gradus):
    folders = gradus.write("lab", exercise("{{ 1 // (points - 3) }}")), gradus.write("ann", saying("hello"))
    [result] = gradus.results(*folders, "--out", "out")
    assert result["score"] == 3 and "ZeroDivisionError" in "".join(result["notices"])
    assert "3 / 3 points" in (gradus.folder / "out/results/ann/aplus.html").read_text()


def test_html_from_the_tests_process_keeps_only_its_formatting(gradus):
    files = exercise("{% set header = resultGroups[0].testResults[1].header %}{{ header }}|{{ header|striptags }}")
    files["checks.py"] = CHECKS.replace("Read <em>chapter 2</em>", "<a href=javascript:x onclick=y>&lt;i><script>")
    text = "&lt;i&gt;&lt;script&gt;"
    assert page_of(gradus, files, saying("no")).stdout.split("\n")[0] == f"<a>{text}</a>|{text}"


def test_a_page_over_the_cap_keeps_its_points(gradus):
    page = page_of(gradus, exercise("{{ 'x' * 9500000 }}"), saying("hello")).stdout
    assert len(page) < 1e5 and "9 MiB" in page and points_lines(page) == ["TotalPoints: 3", "MaxPoints: 3"]


def test_the_feedback_json_of_an_exercise(gradus):
    folders = gradus.write("lab", exercise()), gradus.write("eve", saying(HOSTILE))
    feedback = json.loads(gradus.run("grade", *folders, "--format", "graderutils").stdout)
    passed, failed = feedback["resultGroups"][0]["testResults"]
    assert (feedback["points"], feedback["maxPoints"], passed["status"]) == (1, 3, "passed")
    assert (failed["status"], failed["userData"]["said"]) == ("failed", HOSTILE)


NATIVE = {"gradus.yaml": json.dumps({"tests": [
    {"name": "One", "run": "true", "points": 1.5},
    {"name": "Two", "run": "cat said", "expect": "hello", "points": 0.5, "hint": "a < b"},
    {"name": "Secret", "run": "true", "points": 0.25, "visibility": "hidden"}]})}


def test_any_result_is_scaled_to_whole_points_in_either_view(gradus):
    staff = page_of(gradus, NATIVE, {"said": HOSTILE}, "--out", "out").stdout
    assert points_lines(staff) == ["TotalPoints: 175", "MaxPoints: 225"] and staff.endswith("\nMaxPoints: 225\n")
    assert "1.75 / 2.25 points" in staff and "Secret" in staff and "a &lt; b" in staff
    assert "<img" not in staff and "<html" not in staff
    kept = gradus.folder / "out/results/student/aplus.html"
    for page in kept.read_text(), page_of(gradus, NATIVE, {}, "--student-view").stdout:
        assert points_lines(page) == ["TotalPoints: 15", "MaxPoints: 20"] and "Secret" not in page

    printed = gradus.run("grade", "assignment", "student", "--format", "graderutils", "--out", "out").stdout
    [group] = json.loads(printed)["resultGroups"]
    assert [(test["status"], test["points"], test["maxPoints"]) for test in group["testResults"]] == [
        ("passed", 150, 150), ("failed", 0, 50), ("passed", 25, 25)]
    assert kept.with_name("graderutils.json").read_text() == printed and not kept.exists()


def test_without_jinja2_the_page_is_plain_and_the_score_stands(gradus):
    tools = gradus.write("tools", {"python3": '#!/bin/sh\nexec /usr/bin/python3 -S "$@"\n'})
    done = page_of(gradus, NATIVE, {"said": HOSTILE}, "--path", tools)
    assert "python3-jinja2" in done.stderr and "<pre" in done.stdout and "<img" not in done.stdout
    assert points_lines(done.stdout) == ["TotalPoints: 175", "MaxPoints: 225"]


def test_work_that_is_not_graded_has_no_points_lines(gradus):
    config = {"gradus.yaml": "tests: [{name: One, run: no-such-program-here}]"}
    page = page_of(gradus, config, {"said": ""}, status=3).stdout
    assert "no-such-program-here" in page and points_lines(page) == []
