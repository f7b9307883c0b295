"""Checks that run the model solution and the submission alike, and compare what they did.

    tester.py, runs.py               the checks, and the runs that they make
    outputs.py, values.py            the comparisons
    report.py, markup.py, hints.py   the feedback, as plain text and as HTML
    side.py                          all that happens where a program runs; seam.py says where the student's does
"""

from graderutils.iotester.console import ENTER
from graderutils.iotester.folders import set_up
from graderutils.iotester.paths import exercise_path, generated_path, model_path, student_path
from graderutils.iotester.settings import DEFAULT_SETTINGS
from graderutils.iotester.tester import IOTester

__all__ = ["DEFAULT_SETTINGS", "ENTER", "IOTester", "exercise_path", "generated_path", "model_path", "set_up",
           "student_path"]
