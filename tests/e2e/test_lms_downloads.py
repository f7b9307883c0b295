"""Bulk downloads, generated in the shape that each LMS gives them."""

import io
import tarfile
import zipfile

import pytest

TESTS = "tests:\n  - {name: Greets, run: sh main.sh, expect: hello, points: 10}\n"
LATE = "due: 2027-02-01 23:59\nlate: {per_day: 10%}\n"
TORONTO = "timezone: America/Toronto\n"
RIGHT, WRONG = "echo hello\n", "echo bye\n"


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(name, text):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        header = tarfile.TarInfo(name)
        header.size = len(text)
        archive.addfile(header, io.BytesIO(text.encode()))
    return buffer.getvalue()


def lay_out(gradus, files, config=TESTS, form="zip"):
    gradus.write("lab", {"gradus.yaml": config})
    files = {("wrapper/" if "wrapped" in form else "") + name: content for name, content in files.items()}
    if "zip" in form:
        return gradus.write(".", {"download.zip": zipped(files)}) / "download.zip"
    return gradus.write("download", files)


def grade(gradus, files, *arguments, config=TESTS, form="zip", status=0):
    results = gradus.results("lab", "--class", lay_out(gradus, files, config, form), *arguments, status=status)
    return {result["submission"]: result for result in results}


def warnings(gradus, files, *arguments, config=TESTS, status=0):
    return gradus.run("grade", "lab", "--class", lay_out(gradus, files, config), *arguments, status=status).stderr


def scores(results):
    return {name: None if result["error"] else result["score"] for name, result in results.items()}


def members(result):
    return [{key: value for key, value in member.items() if value} for member in result["members"]]


def said(result):
    return "\n".join(result["notices"])


def receipt(name, username, files=(), comment=""):
    listing = "".join(f"\tOriginal filename: {sent}\r\n\tFilename: {stored}\r\n\r\n" for sent, stored in files)
    return f"Name: {name} ({username})\r\nAssignment: Lab_3\r\n\r\nComments:\r\n{comment}\r\n\r\nFiles:\r\n{listing}"


METADATA = """\
---
submission_11:
  :submitters:
  - :name: Ann Lee
    :sid: 007
    :email: ann@example.org
  :created_at: 2027-02-02 21:00:00.861687000 -08:00
  :results:
    tests:
    - name: Not a student
      output: |
        :submitters:
  :history:
  - :created_at: &1 2027-01-01 10:00:00.000000000 Z
    :submitters:
    - :name: Earlier Partner
submission_12:
  :submitters:
  - :name: Bob Ray
    :sid:
    :email: bob@example.org
  - :name: !binary |-
      Wm/DqyBXdQ==
    :sid: '0012'
  :created_at: *1
submission_13:
  :submitters: []
"""

DOWNLOADS = {
    "canvas": ({"leeann_101_9001_main.sh": RIGHT, "raybob_102_9002_main.sh": WRONG},
               {"leeann": 10, "raybob": 0}, {"name": "leeann", "lms_id": "101"}),
    "canvas anonymous": ({"anon_aB3xZ_9001_main.sh": RIGHT, "LATE_anon_qq7Rt_9002_main.sh": WRONG},
                         {"anon_aB3xZ": 10, "anon_qq7Rt": 0}, None),
    "moodle": ({"Ann Lee_31_assignsubmission_file/main.sh": RIGHT, "Team 2_4_assignsubmission_file_/main.sh": WRONG},
               {"Ann Lee": 10, "Team 2": 0}, {"name": "Ann Lee", "participant_id": "31"}),
    "moodle flat": ({"Ann Lee_31_assignsubmission_file_main.sh": "sh src/a.sh",
                     "Ann Lee_31_assignsubmission_file_src/a.sh": RIGHT},
                    {"Ann Lee": 10}, {"name": "Ann Lee", "participant_id": "31"}),
    "moodle blind": ({"Participant_31_assignsubmission_file_/main.sh": RIGHT},
                     {"Participant 31": 10}, {"participant_id": "31"}),
    "blackboard": ({"Lab_3_s_lee_attempt_2027-02-01-10-00-00_main.sh": RIGHT,
                    "Lab_3_s_lee_attempt_2027-02-01-10-00-00.txt": receipt("Ann Lee", "s_lee"),
                    "Lab_3_s_ray_attempt_2027-02-01-11-00-00_main.sh": WRONG},
                   {"s_lee": 10, "s_ray": 0}, {"name": "Ann Lee", "username": "s_lee"}),
    "blackboard without receipts": ({"Lab_3_a_lee_attempt_2027-02-01-10-00-00_main.sh": RIGHT,
                                     "Lab_3_bray_attempt_2027-02-01-11-00-00_main.sh": WRONG},
                                    {"a_lee": 10, "bray": 0}, {"username": "a_lee"}),
    "brightspace": ({"51-900 - Ann Lee - Feb 1, 2027 1022 AM/main.sh": RIGHT, "index.html": ""},
                    {"Ann Lee": 10}, {"name": "Ann Lee", "lms_id": "51"}),
    "brightspace flat": ({"51-900 - Ann Lee-Wu - Feb 1, 2027 922 AM - main.sh": RIGHT, "index.html": "",
                          "51-900 - Ann Lee-Wu - Feb 1, 2027 922 AM - a - 2027 b.txt": ""},
                         {"Ann Lee-Wu": 10}, {"name": "Ann Lee-Wu", "lms_id": "51"}),
    "gradescope": ({"submission_metadata.yml": METADATA, "submission_11/main.sh": RIGHT,
                    "submission_12/main.sh": WRONG, "submission_13/main.sh": RIGHT},
                   {"Ann Lee": 10, "Bob Ray + Zoë Wu": 0, "submission_13": 10},
                   {"name": "Ann Lee", "student_id": "007", "email": "ann@example.org"}),
}


@pytest.mark.parametrize("form", ["zip", "wrapped zip", "folder", "wrapped folder"])
@pytest.mark.parametrize("lms", DOWNLOADS)
def test_download_is_told_by_its_names(gradus, lms, form):
    files, expected, first = DOWNLOADS[lms]
    results = grade(gradus, files, form=form)
    assert list(scores(results).items()) == list(expected.items())
    assert members(results[next(iter(expected))]) == ([first] if first else [])


@pytest.mark.parametrize("lms", DOWNLOADS)
def test_strays_are_warned_about(gradus, lms):
    files = {**DOWNLOADS[lms][0], "rubric.pdf": "", "notes.txt": "", "marks.py": ""}
    assert scores(grade(gradus, files)) == DOWNLOADS[lms][1]
    told = warnings(gradus, files)
    assert told.count("is passed over") == 3 and "marks.py is passed over" in told


@pytest.mark.parametrize("names", [
    ["ann_2027_10_12_lab.zip", "bob_2026_11_13_lab.zip"], ["ann_101_3_lab.zip", "bob_101_4_lab.zip"],
    ["ann_51_3_lab.zip", "bob_52_3_lab.zip"], ["ann.zip", "bob.zip", "cat_12_34_lab.zip"],
    ["submission_1.zip", "submission_2.zip"], ["Ann_12_34_lab.zip", "Bob_13_35_lab.zip"],
])
def test_ordinary_class_is_no_download(gradus, names):
    results = grade(gradus, {name: zipped({"main.sh": RIGHT}) for name in names})
    assert scores(results) == {name[:-4]: 10 for name in names}
    assert not any(result["members"] for result in results.values())


def test_canvas_groups_by_id(gradus):
    results = grade(gradus, {
        "leeann_1001_90001_main.sh": "sh lab_123_456_x.sh; sh 2_b.sh", "leeann_1001_90002_lab_123_456_x.sh": RIGHT,
        "leeann_1001_90003_2_b.sh": "", "leeann_1002_90004_main.sh": WRONG, "team_3_1003_90005_main.sh": RIGHT,
        "müller_zoë_LATE_1004_90006_main.sh": RIGHT, "team_4_1005_text.html": "<p>hi</p>",
        "wucat_1006_link.html": "", "wucat_1006_90007_main.sh": RIGHT}, status=3)
    assert {name: (members(result)[0]["lms_id"], scores(results)[name]) for name, result in results.items()} == {
        "leeann-1001": ("1001", 10), "leeann-1002": ("1002", 0), "team_3": ("1003", 10), "müller_zoë": ("1004", 10),
        "team_4": ("1005", None), "wucat": ("1006", 10)}
    assert "only text" in results["team_4"]["error"] and "A link entry" in said(results["wucat"])


@pytest.mark.parametrize("command, files, notice", [
    ("sh main.sh", {"main-1.sh": RIGHT}, "Renamed main-1.sh to main.sh"),
    ("sh main.sh", {"MAIN-12.SH": RIGHT}, "to main.sh"),
    ("sh main.sh", {"main (1).sh": RIGHT}, "Renamed main (1).sh to main.sh"),
    ("sh main.sh", {"a.tar-1.gz": tarred("main.sh", RIGHT)}, "Renamed a.tar-1.gz to a.tar.gz"),
    ("cat a.b.c.pdf", {"a-1.b.c.pdf": "hello"}, "Renamed a-1.b.c.pdf to a.b.c.pdf"),
    ("sh lab-1.sh", {"lab-1.sh": RIGHT}, None),
    ("sh lab-1.sh", {"lab-1-2.sh": RIGHT}, "Renamed lab-1-2.sh to lab-1.sh"),
    ("sh main.sh", {"main.sh": "sh util.sh", "util-1.sh": RIGHT}, "Renamed util-1.sh to util.sh"),
    ("sh main.sh", {"main.sh": "sh part-1.sh", "part-1.sh": RIGHT}, None),
    ("sh main.sh", {"main.sh": RIGHT, "main-1.sh": WRONG}, "Expected main.sh, but found main-1.sh and main.sh"),
    ("ls main.sh || echo hello", {"main-1.sh": "", "main-2.sh": ""}, "found main-1.sh and main-2.sh"),
])
def test_numbering_is_undone(gradus, command, files, notice):
    download = {f"leeann_101_{9000 + n}_{name}": content for n, (name, content) in enumerate(files.items())}
    result = grade(gradus, download, config=TESTS.replace("sh main.sh", command))["leeann"]
    assert result["score"] == 10
    assert notice in said(result) if notice else result["notices"] == []


def test_bad_archive_keeps_its_members(gradus):
    results = grade(gradus, {"leeann_101_9001_a.zip": b"PK\x03\x04", "raybob_102_9002_main.sh": RIGHT}, status=3)
    assert scores(results) == {"leeann": None, "raybob": 10}
    assert members(results["leeann"]) == [{"name": "leeann", "lms_id": "101"}]


def test_canvas_late_mark(gradus):
    files = {"leeann_LATE_101_9001_main.sh": RIGHT, "raybob_102_9002_main.sh": RIGHT}
    results = grade(gradus, files, config=TESTS + LATE)
    assert [(result["score"], result["late"]) for result in results.values()] == [(9, True), (10, False)]
    assert "Staff should check" in said(results["leeann"])
    assert "unknown" not in warnings(gradus, files, config=TESTS + LATE)
    result = grade(gradus, files, "--submitted-at", "2027-02-01 10:00", config=TESTS + LATE)["leeann"]
    assert (result["score"], result["late"], result["notices"]) == (10, False, [])


def test_moodle_has_no_times(gradus):
    files = {"Ann Lee_31_assignsubmission_file/main.sh": RIGHT, "Ann Lee_32_assignsubmission_file/main.sh": RIGHT,
             "Ann Lee_32_assignsubmission_onlinetext/onlinetext.html": ""}
    results = grade(gradus, files, config=TESTS + LATE)
    assert scores(results) == {"Ann Lee-31": 10, "Ann Lee-32": 10}
    assert results["Ann Lee-31"]["submitted_at"] is None and "A text entry" in said(results["Ann Lee-32"])
    assert warnings(gradus, files, config=TESTS + LATE).count("no late penalty") == 1
    assert "no late penalty" not in warnings(gradus, files)


def test_blackboard_attempts_and_mangled_names(gradus):
    first, second, third = (f"Lab_3_lee_attempt_2027-02-0{day}-10-00-00" for day in (1, 2, 5))
    other = "Lab_3_ray_attempt_2027-02-01-10-00-00"
    files = {first + "_main.sh": WRONG, first + ".txt": receipt("Ann Lee", "lee"),
             second + "_main.sh": "sh é.sh", "a1b2c3.sh": RIGHT,
             second + ".txt": receipt("Ann Lee", "lee", [("main.sh", second + "_main.sh"), ("é.sh", "a1b2c3.sh")]),
             third + ".txt": receipt("Ann Lee", "lee"),
             other + ".txt": receipt("Bob Ray", "ray", comment="Original filename: main.sh\nFilename: a1b2c3.sh")}
    results = grade(gradus, files, config=TESTS + LATE + TORONTO, status=3)
    assert scores(results) == {"lee": 9, "ray": None}
    assert results["lee"]["submitted_at"] == "2027-02-02T15:00:00Z"
    assert "Of 3 attempts, the latest with files" in said(results["lee"]) and "Gave é.sh" in said(results["lee"])
    assert warnings(gradus, files, status=3).count("time zone") == 1
    assert "time zone" not in warnings(gradus, files, status=3, config=TESTS + TORONTO)


@pytest.mark.parametrize("earlier, later, time", [
    ("Jan 31, 2027 1159 PM", "Feb 1, 2027 1205 AM", "2027-02-01T05:05:00Z"),
    ("Feb 1, 2027 1205 PM", "Feb 1, 2027 105\u202fPM", "2027-02-01T18:05:00Z"),
    ("9 July 2027 0900", "10 July 2027 1430", "2027-07-10T18:30:00Z"),
])
def test_brightspace_repeats(gradus, earlier, later, time):
    files = {f"51-900 - Ann Lee - {earlier}/main.sh": WRONG, f"51-900 - Ann Lee - {later}/main.sh": RIGHT}
    result = grade(gradus, files, config=TESTS + TORONTO)["Ann Lee"]
    assert (result["score"], result["submitted_at"]) == (10, time) and "Of 2 attempts" in said(result)


def test_attempts_with_unreadable_dates_are_not_chosen_between(gradus):
    files = {f"51-900 - Ann Lee - {day} févr. 2027 1022/main.sh": RIGHT for day in (9, 10)}
    assert "dates cannot be read" in grade(gradus, files, status=3)["Ann Lee"]["error"]


def test_gradescope_records(gradus):
    padding = "  :results:\n    output: |\n" + "      a line of output\n" * 500_000
    files = {**DOWNLOADS["gradescope"][0], "submission_15/main.sh": RIGHT,
             "submission_metadata.yml": METADATA + padding + "submission_14:\n  :submitters:\n  - :name: Cat\n"}
    results = grade(gradus, files, config=TESTS + LATE + TORONTO, status=3)
    assert scores(results) == {"Ann Lee": 8, "Bob Ray + Zoë Wu": 0, "Cat": None, "submission_13": 10,
                               "submission_15": 10}
    group = results["Bob Ray + Zoë Wu"]
    assert members(group) == [{"name": "Bob Ray", "email": "bob@example.org"}, {"name": "Zoë Wu", "student_id": "0012"}]
    assert group["submitted_at"] == "2027-01-01T10:00:00Z" and "names no student" in said(results["submission_13"])


def test_gradescope_metadata_with_a_bom_and_crlf(gradus):
    files, expected, _ = DOWNLOADS["gradescope"]
    saved = "\ufeff" + METADATA.replace("\n", "\r\n")
    assert scores(grade(gradus, {**files, "submission_metadata.yml": saved})) == expected


def test_broken_gradescope_metadata_names_the_line(gradus):
    path = lay_out(gradus, {"submission_metadata.yml": "a:\n  b: 'x", "submission_1/main.sh": RIGHT})
    assert "submission_metadata.yml:2: " in gradus.run("grade", "lab", "--class", path, status=2).stderr
