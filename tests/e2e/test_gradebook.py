"""--roster: from a class and an export to the same export with one column filled."""

import csv
import io

import pytest

CONFIG = """name: Lab 3
tests:
  - {name: first, run: head -n 1 answer.txt, expect: a, points: 1}
  - {name: secret, run: tail -n 1 answer.txt, expect: b, points: 2, visibility: hidden}
"""
FULL, THIRD = "a\nb\n", "a\n<x>\n"
CLASS = {"ann/answer.txt": FULL, "bob/answer.txt": THIRD}

# In each export, {} stands where Ann's and Bob's grades go.
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Lab 2 (70),Lab 3 (71),Current Score\n"
    ",,,,,,Manual Posting,\n"
    "    Points Possible,,,,,5.00,20.00,(read only)\n"
    '"Lee, Ann",11,0042,ann,A,4.50,{},90.00\n'
    '"Ray, Bob",12,0043,bob,A,EX,{},\n'
    '"Wu, Cy",13,0044,cy,A,,,\n'
    '"Student, Test",14,,0a1b,A,,,\n')
MOODLE = (
    '"First name","Last name","ID number","Email address","Assignment: Lab 3 (Real)",'
    '"Assignment: Lab 3 (Percentage)","Course total (Real)","Last downloaded from this course"\n'
    "Ann,Lee,0042,ann@example.edu,{},-,-,1800000000\n"
    "Bob,Ray,0043,bob@example.edu,{},-,-,1800000000\n"
    "Cy,Wu,0044,cy@example.edu,-,-,-,1800000000\n")
BLACKBOARD = (
    '\ufeff"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Total [Total Pts: up to 50 Score] |8"\t'
    '"Lab 3 [Total Pts: 50 Score] |9"\r\n'
    '"Lee"\t"Ann"\t"ann"\t"0042"\t""\t"{}"\r\n'
    '"R\u00e4y"\t"Bob"\t"bob"\t""\t""\t"{}"\r\n')
BRIGHTSPACE = (
    "OrgDefinedId,Username,Lab 3: Lists Points Grade <Numeric MaxPoints:12 Weight:1>,"
    "Lab 30 Points Grade <Numeric MaxPoints:5>,End-of-Line Indicator\r\n"
    "#0042,#ann,{},,#\r\n#0043,#bob,{},,#\r\n")
EUROPEAN = "\ufeff" + CANVAS.replace(",", ";").replace("; ", ", ").replace(".", ",").replace("\n", "\r\n")


def grade(gradus, export, *flags, work=CLASS, name="export.csv", status=0):
    gradus.write("lab3", {"gradus.yaml": CONFIG})
    gradus.write("class", work)
    gradus.write(".", {name: export})
    return gradus.run("grade", "lab3", "--class", "class", "--roster", name, "--out", "out", *flags, status=status)


def written(gradus, name="gradebook.csv", encoding="utf-8"):
    return (gradus.folder / "out" / name).read_bytes().decode(encoding)


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.parametrize("export, blank, flags, grades", [
    (CANVAS, "", [], ["20.00", "6.67"]),
    (CANVAS, "", ["--column", "lab 3"], ["20.00", "6.67"]),
    (CANVAS, "", ["--column", "Lab 3 (71)", "--column-max", "0.375"], ["0.38", "0.13"]),
    (EUROPEAN, "", [], ["20,00", "6,67"]),
    (MOODLE, "-", [], ["3.00", "1.00"]),
    (MOODLE, "-", ["--column", "Lab 3", "--column-max", "10"], ["10.00", "3.33"]),
    (MOODLE.replace("{},-", "-,{}"), "-", ["--column", "Assignment: Lab 3 (Percentage)"], ["100.00 %", "33.33 %"]),
    (BLACKBOARD, "Needs Grading", [], ["50.00", "16.67"]),
    (BRIGHTSPACE, "", [], ["12", "4"]),
    ('sep=;\rMy class\r\rE-Mail;Notes;GRADE\r;;\rann@x.edu;"a\n""b""";{}\r\rbob@x.edu;;{}', "", [], ["3", "1"]),
])
def test_only_the_column_changes(gradus, export, blank, flags, grades):
    done = grade(gradus, export.format(blank, blank), *flags)
    assert written(gradus) == export.format(*grades)
    assert "replace" not in done.stderr and "unmatched" not in done.stderr


@pytest.mark.parametrize("flag, codec", [("UTF-16", "utf-16-le"), ("UTF-16BE", "utf-16-be")])
def test_the_encoding_and_extension_are_kept(gradus, flag, codec):
    export = BLACKBOARD.format("", "").encode(codec)
    assert "gc.xls:1: this is not UTF-8" in grade(gradus, export, name="gc.xls", status=2).stderr
    grade(gradus, export, "--encoding", flag, name="gc.xls")
    assert written(gradus, "gradebook.xls", codec) == BLACKBOARD.format("50.00", "16.67")


def test_a_plain_roster_gains_a_column_beyond_its_longest_row(gradus):
    grade(gradus, "Username,Phone\nann\nbob,555,left early\ncy,1\n")
    assert written(gradus) == "Username,Phone,,Lab 3\nann,,,3\nbob,555,left early,1\ncy,1,,\n"


def test_leftovers_of_a_spreadsheet(gradus):
    work = {"12/answer.txt": FULL, "0013/answer.txt": THIRD}
    done = grade(gradus, "Name;ID;\nAnn Lee;12.0;\nBob Ray;13;\nTotal;;\n", work=work)
    assert written(gradus) == "Name;ID;;Lab 3\nAnn Lee;12.0;;3\nBob Ray;13;;1\nTotal;;\n"
    assert "1 id matched only without leading zeros" in done.stderr and "no submission" not in done.stderr


def test_earlier_grades_and_excuses(gradus):
    export = CANVAS.replace("cy,A,,,", "cy,A,,7.00,")
    done = grade(gradus, export.format("EX", "1.00"))
    assert written(gradus) == export.format("EX", "6.67")
    assert "replace a different one in the export: 1\n" in done.stderr
    assert "no submission: 1 student: Wu, Cy\n" in done.stderr


def test_doubtful_and_ungraded_work_gets_no_grade(gradus):
    work = {"ann/answer.txt": FULL, "Ann Lee/answer.txt": THIRD, "dan/answer.txt": FULL, "bob.zip": "PK\3\4 cut"}
    done = grade(gradus, CANVAS.format("", "5.00"), work=work, status=3)
    assert written(gradus) == CANVAS.format("", "5.00")
    assert "unmatched: dan: matches nobody" in done.stderr
    assert "ambiguous: ann: matches Lee, Ann (line 4), and so does 'Ann Lee'" in done.stderr
    assert "no submission: 1 student: Wu, Cy\n" in done.stderr


def test_scores_gain_the_rosters_people(gradus):
    grade(gradus, "username,first_name,last_name,role\nann,Ann,Lee,student\ncy,'=Cy,Wu,student\nt,T,A,teacher\n")
    table = rows(written(gradus, "scores.csv"))
    assert list(table[0])[10:] == ["first", "secret", "name", "username", "email", "student_id", "lms_id"]
    assert [(row["submission"], row["score"], row["status"], row["name"]) for row in table] == [
        ("ann", "3", "graded", "Ann Lee"), ("bob", "1", "graded", ""), ("", "", "missing", "'=Cy Wu")]


def test_the_worksheet_gets_full_grades_and_the_students_view(gradus):
    export = ('Identifier,"Full name",Grade,"Maximum Grade","Grade can be changed","Feedback comments"\n'
              '"Participant 7","Ann Lee",,30.00,Yes,\n"Participant 8","Bob Ray",,30.00,Yes,\n')
    grade(gradus, export, work={"Ann Lee_7_assignsubmission_file/answer.txt": "<b>\u00e9\nb\n"})
    ann, bob = rows(written(gradus))
    assert (ann["Grade"], bob["Grade"], bob["Feedback comments"]) == ("20.00", "", "")
    comment = ann["Feedback comments"]
    assert comment.startswith("<pre>") and "&lt;b&gt;&#233;" in comment
    assert "<b>" not in comment and "secret" not in comment


@pytest.mark.parametrize("export, work, grades", [
    (CANVAS, ["leeann_11_901_answer.txt", "raybob_LATE_12_902_answer-1.txt"], ["20.00", "6.67"]),
    (MOODLE, [f"{who}_assignsubmission_file/answer.txt" for who in ["Ann Lee_43", "Bob Ray_42"]], ["3.00", "1.00"]),
    (BLACKBOARD, [f"Lab 3_{who}_attempt_2027-02-01-10-00-00_answer.txt" for who in ["ann", "bob"]], ["50.00", "16.67"]),
    (BRIGHTSPACE.replace("Username", "Name").replace("#ann", "Ann Lee").replace("#bob", "Bob Ray"),
     [f"{who} - Feb 1, 2027 1022 AM/answer.txt" for who in ["43-9 - Ann Lee", "42-9 - Bob Ray"]], ["12", "4"]),
])
def test_a_download_fills_its_export(gradus, export, work, grades):
    grade(gradus, export.format("", ""), work=dict(zip(work, [FULL, THIRD])))
    assert written(gradus) == export.format(*grades)


@pytest.mark.parametrize("export, flags, message", [
    (CANVAS, ["--column", "Lbb 3"], "did you mean 'Lab 3'?"),
    (CANVAS, ["--column", "Current Score"], "is a total"),
    (CANVAS, ["--column", "ID"], "describes the students"),
    (CANVAS, ["--column", "Lab 3", "--student-view"], "cannot go with --student-view"),
    (CANVAS, ["--column-max", "0"], "--column-max takes a number above 0"),
    (CANVAS, ["--encoding", "klingon"], "cannot be read with --encoding klingon"),
    (CANVAS.replace("Lab 3", "Lab 4"), [], "--column 'Lab 2 (70)'\n  --column 'Lab 4 (71)'\n"),
    (CANVAS.replace("Lab 2", "Lab 3"), ["--column", "Lab 3"], "has 2 columns called 'Lab 3'"),
    (BLACKBOARD, ["--column", "Total"], "is a total"),
    (BLACKBOARD.replace(": 50", ": 1,000"), [], "can be read in two ways"),
    (BLACKBOARD.replace(": 50 Score", ": 50 Letter"), [], "is not shown as a score"),
    (b"name\nAnn\nZo\xeb\n", [], "export.csv:3: this is not UTF-8 text"),
    (b"PK\3\4\x14\0", [], "save it as CSV"),
    ('name,id\n"Lee, Ann,1\n"Ray, Bob",2\n', [], "export.csv:2: a quotation mark"),
    ("Ann,1\nBob,2\n", [], "no header row"),
    ("", [], "no header row"),
    ("name,email\n,\n", [], "no students"),
    ('name;id\nAnn;1\n"Ray, Bob;2\nCy;3\n', [], "export.csv:3: a quotation mark"),
    pytest.param("name" + "," * 20000, [], "16384 columns", id="too wide"),
    pytest.param("name\n" + "a" * 2**24, [], "16 MiB", id="too large"),
])
def test_refusals_come_before_any_grading(gradus, export, flags, message):
    done = grade(gradus, export, *flags, status=2)
    assert message in done.stderr
    assert not done.stdout and not (gradus.folder / "out").exists()


def test_the_students_view_writes_no_gradebook(gradus):
    assert "no gradebook is written" in grade(gradus, CANVAS.format("", ""), "--student-view").stderr
    assert not (gradus.folder / "out/gradebook.csv").exists()


def test_the_roster_is_never_replaced(gradus):
    grade(gradus, "username\nann\n")
    grade(gradus, written(gradus), "--column-max", "6", name="out/gradebook.csv")
    assert written(gradus) == "username,Lab 3\nann,3\n"
    assert written(gradus, "gradebook-filled.csv") == "username,Lab 3\nann,6\n"
    assert "would be replaced" in grade(gradus, written(gradus, "scores.csv"), name="out/scores.csv", status=2).stderr


def test_a_roster_among_the_submissions_is_no_student(gradus):
    done = grade(gradus, "username\nann\nbob\n", name="class/people.csv")
    assert "people" not in done.stdout and "passed over" not in done.stderr


@pytest.mark.parametrize("bob, cause", [
    ({"raybob_12_902_ANSWER.txt": FULL, "raybob_12_903_Answer.txt": FULL}, "found ANSWER.txt and Answer.txt"),
    ({"raybob_12_902_answer-1.txt": FULL, "raybob_12_903_answer-2.txt": FULL}, "found answer-1.txt and answer-2.txt"),
    ({"raybob_12_902_work.zip": "", "raybob_12_903_notes.c": ""}, "Found work.zip beside other files"),
    ({"raybob_12_text.html": FULL}, "only text, a link or a comment"),
    ({"raybob_12_link.html": ""}, "only text, a link or a comment"),
])
def test_work_that_needs_a_person_is_no_zero(gradus, bob, cause):
    done = grade(gradus, CANVAS.format("", ""), work={"leeann_11_901_answer.txt": FULL, **bob}, status=3)
    assert written(gradus) == CANVAS.format("20.00", "")
    assert cause in done.stdout + done.stderr and cause in written(gradus, "index.html")


def test_part_marks_beside_a_second_candidate_are_pointed_out(gradus):
    work = {"raybob_12_902_answer.txt": THIRD, "raybob_12_903_answer-1.txt": FULL}
    grade(gradus, CANVAS.format("", ""), work=work)
    assert written(gradus) == CANVAS.format("", "6.67")
    assert "Check that the right file was graded" in written(gradus, "index.html")


def test_a_class_list_gains_the_named_column(gradus):
    grade(gradus, "Username,Lab 2\nann,1\nbob,2\ncy,3\n", "--column", "=Resit")
    assert written(gradus) == "Username,Lab 2,'=Resit\nann,1,3\nbob,2,1\ncy,3,\n"


def test_an_export_gains_no_column(gradus):
    assert "make it in the LMS" in grade(gradus, CANVAS, "--column", "Resit", status=2).stderr


@pytest.mark.parametrize("title, status", [("Lab 2", 2), ("Lab 30", 2), ("Exercise 03", 0), ("Lists", 0)])
def test_the_only_column_may_be_another_assignments(gradus, title, status):
    export = f"Username,{title} [Total Pts: 6 Score] |9\nann,{{}}\n"
    done = grade(gradus, export.format(1), status=status)
    assert f"--column '{title} [" in done.stderr if status else written(gradus) == export.format("6.00")


def test_a_participant_number_does_not_outweigh_a_name(gradus):
    sheet = ("Identifier,Full name,Grade,Maximum Grade,Grade can be changed\n"
             "Participant 31,Ann Wu,,10.00,Yes\nParticipant 32,Ann Lee,,10.00,Yes\n")
    done = grade(gradus, sheet, work={"Ann Lee_31_assignsubmission_file/answer.txt": FULL})
    assert written(gradus) == sheet and "unmatched" in done.stderr


def test_an_export_without_names_gets_advice(gradus):
    work = {"11-5 - Ann Lee - Oct 9, 2025 122 PM/answer.txt": FULL}
    assert "with first and last names" in grade(gradus, BRIGHTSPACE.format("", ""), work=work).stderr
    assert written(gradus) == BRIGHTSPACE.format("", "")


def test_a_report_sent_after_the_code_is_no_zero(gradus):
    export = "OrgDefinedId,First Name,Last Name,Lab 3 Points Grade\n#1,Ann,Lee,\n"
    attempt = "11-5 - Ann Lee - Oct 9, 2025 "
    work = {attempt + "122 PM/answer.txt": FULL, attempt + "123 PM/report.pdf": ""}
    assert "may be in an earlier one" in grade(gradus, export, work=work, status=3).stderr
    assert written(gradus) == export
