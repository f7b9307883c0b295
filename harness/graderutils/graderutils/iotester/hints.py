"""A beginner's account of an exception."""

import os
import traceback

from graderutils.iotester import paths
from graderutils.iotester.source import TWIN_SUFFIX

HINTS: dict[type[BaseException], str] = {
    AttributeError: "The object has no attribute or method of this name. Check the spelling, and that the object is "
                    "of the type you think.",
    EOFError: "Your program asked for more input than the test gives. Check how often it calls input().",
    FileNotFoundError: "Check the spelling of the file's name.",
    ImportError: "Check the spelling of the import, and that you submitted every file.",
    IndentationError: "The lines of a block must start with the same number of spaces. Do not mix tabs and spaces.",
    IndexError: "An index is outside the list or string. The first index is 0 and the last is the length minus 1.",
    KeyError: "The dictionary has no such key. You can test for one with `key in dictionary`.",
    NameError: "A name was used before it got a value. Check its spelling and capital letters.",
    RecursionError: "A function kept calling itself. Check that it reaches a case where it stops.",
    SyntaxError: "Python cannot read this code. Look for a missing colon, bracket or quote here or on the line above.",
    SystemExit: "Do not end the program with exit(), quit() or sys.exit(). Return from the function instead.",
    TypeError: "A value is of the wrong type, or a call has the wrong number of arguments. Remember that input() "
               "gives a string.",
    UnboundLocalError: "A variable was read before the function gave it a value. Check that every branch sets it.",
    UnicodeDecodeError: "The file is not UTF-8 text. Save it with the encoding UTF-8.",
    ValueError: "A value cannot be used in this way, such as a word given to int(). Check that inputs are read in the "
                "right order.",
    ZeroDivisionError: "Something was divided by zero. Check the divisor first, such as the length of an empty list.",
}


def hint_for(error: BaseException) -> str:
    return next((f"Hint: {HINTS[kind]}" for kind in type(error).__mro__ if kind in HINTS), "")


def message_of(error: BaseException) -> str:
    try:
        return str(error.msg if isinstance(error, SyntaxError) else error)[:2000]
    except Exception:
        return ""


def summary(error: BaseException) -> str:
    return f"{type(error).__name__}: {message_of(error)}".removesuffix(": ")


def place_of(error: BaseException) -> str:
    """The last submitted line that was running. The model's lines are never shown."""
    places = [(frame.filename, frame.lineno, frame.line) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno, error.text))
    for path, number, line in reversed(places):
        if paths.is_beneath(path, paths.student_path):
            name = os.path.relpath(path, paths.student_path).replace(f"{TWIN_SUFFIX}.py", ".py")
            return f"In {name}, line {number}: {(line or '').strip():.200}"
    return ""
