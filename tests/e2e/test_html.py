"""The class report and the feedback pages, as Chromium shows them."""

import json
from urllib.parse import unquote, urlparse

import pytest
from browser import Browser

ASSIGNMENT = """
name: Greeting
tests:
  - {name: Greets Ann, run: sh main.sh, input: "ann\\n", expect: hello ann, points: 2}
  - {name: Greets Bob, run: sh main.sh, input: "bob\\n", expect: hello bob, points: 1, hint: Read the name.}
  - {name: Secret, run: sh main.sh, input: "zed\\n", expect: hello zed, points: 7, visibility: hidden}
submit: [main.sh]
"""
RIGHT = {"main.sh": "read name; echo hello $name\n"}
WRONG = {"main.sh": "echo hello ann\n"}
MARKUP = "<img src=x>\"'&amp; #?%41 {{name}}"
NAMES = "tbody tr > th[scope=row]:first-child"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    browser = Browser(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture
def lab(gradus):
    gradus.write("lab", {"gradus.yaml": ASSIGNMENT})
    gradus.write("class/Zoë", RIGHT)
    gradus.write("class/bob", WRONG)
    return gradus


def grade(lab, *flags, status=0):
    lab.run("grade", "lab", "--class", "class", "--out", "out", *flags, status=status)
    return lab.folder / "out"


def concerns(browser):
    return dict(zip(browser.texts(".concern h3"), browser.texts(".concern")))


def test_a_feedback_page_leads_with_failures_and_folds_passes(lab, browser):
    browser.open(grade(lab) / "results/bob.html")
    assert browser.texts(".total strong") == ["2/3"]
    assert browser.texts("h3 bdi") == ["Greets Bob"]
    assert browser.texts(".expected, .actual") == ["- hello bob\n", "+ hello ann\n"]
    assert browser.texts(".hint") == ["Hint: Read the name."]
    browser.press_enter("summary")
    assert browser.texts("h3 bdi") == ["Greets Bob", "Greets Ann"]


def test_a_feedback_page_holds_nothing_hidden_and_nothing_of_the_class(lab):
    out = grade(lab)
    assert "Secret" in (out / "index.html").read_text()
    printed = lab.run("grade", "lab", "class/bob", "--format", "html").stdout
    assert printed == (out / "results/bob.html").read_text()
    for secret in "Secret", "hello zed", "2/10", "Zoë", "href", "<script":
        assert secret not in printed


def test_a_class_on_stdout_is_the_report_without_links(lab):
    page = lab.run("grade", "lab", "--class", "class", "--format", "html").stdout
    assert page.count("<!DOCTYPE") == 1 and "2/10" in page and "results/" not in page


def test_text_stays_text_and_pages_load_nothing(lab, browser):
    test = {"name": MARKUP, "run": "cat main.sh", "expect": "x", "hint": MARKUP}
    lab.write("lab", {"gradus.yaml": json.dumps({"name": "</title>" + MARKUP, "tests": [test]})})
    lab.write("class/" + MARKUP, {"main.sh": "</pre>" + MARKUP + "\n"})
    out = grade(lab)
    browser.open(out / "index.html")
    assert MARKUP in browser.texts(NAMES)
    assert browser.evaluate("document.querySelector('th[title]').title") == MARKUP
    links = browser.evaluate("Object.fromEntries([...document.links].map(a => [a.textContent, a.href]))")
    page = out / unquote(urlparse(links[MARKUP]).path)

    for path in out / "index.html", page:
        browser.open(path, width=360)
        assert browser.texts("h1") == ["</title>" + MARKUP]
        assert browser.evaluate("document.images.length") == 0
        assert browser.evaluate("document.documentElement.scrollWidth") <= 360
        assert [sent["request"]["url"] for sent in browser.seen("Network.requestWillBeSent")] == [path.as_uri()]
        assert browser.seen("Log.entryAdded") + browser.seen("Runtime.exceptionThrown") == []
        assert "://" not in path.read_text()
    assert browser.texts(".actual") == ["+ </pre>" + MARKUP + "\n"]


def test_the_policy_refuses_a_script_that_gradus_did_not_write(lab, browser):
    page = grade(lab) / "index.html"
    page.write_text(page.read_text().replace("<main>", "<main><script>document.title = 'ran'</script>"))
    browser.open(page)
    assert browser.evaluate("document.title") == "Greeting: class report"


def test_the_table_sorts_and_searches_from_the_keyboard(lab, browser):
    lab.write("class", {"amy.zip": b"PK\x03\x04 cut short", "cy/main.sh": "echo hello bob\n"})
    browser.open(grade(lab, status=3) / "index.html")
    for column, order in [(1, "amy bob cy Zoë"), (2, "cy bob Zoë amy"), (2, "Zoë bob cy amy"), (6, "bob Zoë cy amy")]:
        browser.press_enter(f"thead th:nth-child({column}) button")
        assert browser.texts(NAMES) == order.split()
    for words, found in [("ZOE", ["Zoë"]), ("graded not", ["amy"]), ("nobody", [])]:
        browser.type("#search", words)
        assert browser.texts(NAMES) == found


def test_a_long_table_is_searched_whole_and_readable_without_scripts(lab, browser):
    lab.write("class", {f"s{number}/other.txt": "" for number in range(208)})
    page = grade(lab) / "index.html"
    browser.open(page, scripts=False)
    assert len(browser.texts(NAMES)) == 210 and browser.texts("#search") == []
    browser.open(page)
    [unseen, *_] = {f"s{number}" for number in range(208)} - set(browser.texts(NAMES))
    assert len(browser.texts(NAMES)) == 200
    browser.type("#search", unseen)
    assert unseen in browser.texts(NAMES)
    browser.type("#search", " ")
    browser.press_enter("#all")
    assert len(browser.texts(NAMES)) == 210


def test_figures_leave_out_work_that_was_not_graded(lab, browser):
    lab.write("class", {"amy.zip": b"PK\x03\x04 cut short"})
    browser.open(grade(lab, status=3) / "index.html")
    assert browser.texts("dd") == ["2 of 3", "60%", "60%", "20% to 100%"]
    assert browser.texts(".histogram svg") == ["", "", "1", "", "", "", "", "", "", "1"]
    assert browser.texts(".rates td:last-child") == ["2/2", "1/2", "1/2"]
    browser.open(lab.folder / "out/results/amy.html")
    assert browser.texts(".total strong") == ["Not graded"]


def test_what_needs_attention_is_listed_most_urgent_first(lab, browser):
    lab.write("class", {"amy.zip": b"PK\x03\x04 cut short", "cy/mian.sh": "", "di/main.sh": "", "Zoë/main.sh": ""})
    browser.open(grade(lab, "--due", "2027-02-01", "--submitted-at", "2027-02-02", status=3) / "index.html")
    found = concerns(browser)
    assert list(found) == ["Not graded 1", "Missing files and packaging 1", "Late marks to check 4",
                           "Tests that almost nobody passes 2"]
    assert "amy.zip" in found["Not graded 1"]
    assert "main.sh is missing" in found["Missing files and packaging 1"]
    assert "Greets Bob: passed by 0 of the 3" in found["Tests that almost nobody passes 2"]


def test_notices_for_staff_reach_only_the_report(lab, browser):
    out = grade(lab, "--keep-workspace", "kept")
    browser.open(out / "index.html")
    assert "The workspace is kept" in concerns(browser)["Notices for staff 2"]
    assert "workspace" not in (out / "results/bob.html").read_text()


def test_a_build_that_fails_for_everybody_needs_attention(lab, browser):
    lab.write("lab", {"gradus.yaml": ASSIGNMENT + "build: exit 1\n"})
    lab.write("class/cy", RIGHT)
    browser.open(grade(lab) / "index.html")
    assert "Ran for nobody" in concerns(browser)["Tests that almost nobody passes 3"]
