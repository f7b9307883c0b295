"""Comparisons of two outputs. Each returns None if they agree."""

import re
from collections.abc import Callable
from itertools import accumulate
from os.path import commonprefix
from typing import Any

from graderutils.iotester.console import ECHO_END
from graderutils.iotester.report import Mismatch

NUMBER = re.compile(r"[-+]?(?:\d+\.\d+|\d+)(?:[Ee][+-]?\d+)?")
PLACEHOLDER = "\ufdd2"
AFTER_LINE = re.compile(f"(?<=[\n{ECHO_END}])")  # in the feedback, typed input ends a line too


def simplified(text: str, settings: dict[str, Any], keeps_case: bool) -> str:
    for character in settings["ignored_characters"]:
        text = text.replace(character, "")
    return text if keeps_case else text.lower()


def line_start(text: str, line: int) -> int:
    return sum(map(len, AFTER_LINE.split(text)[:line]))


def last_line(text: str) -> int:
    return text.count("\n") + text.count(ECHO_END)


def mismatch_at(what: str, given: str, wanted: str, given_line: int, wanted_line: int) -> Mismatch:
    return Mismatch(f"{what} The first difference is on line {given_line + 1} of your output.",
                    (line_start(given, given_line), line_start(wanted, wanted_line)))


def line_holding(lines: list[str], position: int) -> int:
    ends = accumulate(map(len, lines))
    return next((number for number, end in enumerate(ends) if end > position), len(lines) - 1)


def compare_text(given: str, wanted: str, settings: dict[str, Any], keeps_case: bool) -> Mismatch | None:
    def words_by_line(output: str) -> list[str]:
        return [simplified(line, settings, keeps_case).replace(" ", "").removesuffix("\n")
                for line in AFTER_LINE.split(NUMBER.sub("", output))]

    given_lines, wanted_lines = words_by_line(given), words_by_line(wanted)
    given_words, wanted_words = "".join(given_lines), "".join(wanted_lines)
    if given_words == wanted_words:
        return None
    what = "Your program did not print the expected text."
    if not given:
        return Mismatch("Your program printed nothing.")
    if given_words.lower() == wanted_words.lower():
        what = "Your program's capital and small letters are not the expected ones."
    position = len(commonprefix([given_words, wanted_words]))
    return mismatch_at(what, given, wanted, line_holding(given_lines, position), line_holding(wanted_lines, position))


def number_fault(given: str, wanted: str, settings: dict[str, Any], checks_format: bool) -> str | None:
    if given.lower() == wanted.lower():
        return None
    if "e" in wanted.lower():
        return ""
    kind: Callable[[str], float] = float if "." in wanted else int
    try:
        distance = abs(kind(given) - kind(wanted))
    except ValueError:  # not an integer, or one of thousands of digits
        return "" if given.lstrip("+-").isdigit() else " It must be an integer."
    if not distance <= settings["max_float_delta" if kind is float else "max_int_delta"]:
        return ""
    if checks_format and list(map(len, given.split("."))) != list(map(len, wanted.split("."))):
        return " The value is close enough, but check the number of digits and decimals, and the sign."
    return None


def compare_numbers(given: str, wanted: str, settings: dict[str, Any], checks_format: bool) -> Mismatch | None:
    given_numbers, wanted_numbers = list(NUMBER.finditer(given)), list(NUMBER.finditer(wanted))
    if len(given_numbers) != len(wanted_numbers):
        return Mismatch(f"The count of numbers in your output is {len(given_numbers)}, but it should be "
                        f"{len(wanted_numbers)}. Numbers that were typed in count too.")
    for ours, theirs in zip(given_numbers, wanted_numbers):
        advice = number_fault(ours[0], theirs[0], settings, checks_format)
        if advice is not None:
            line = last_line(given[:ours.start()]) + 1
            return Mismatch(f"Line {line} of your output has the number {ours[0]:.60} where {theirs[0]:.60} was "
                            f"expected.{advice}", (ours.start(), theirs.start()))
    return None


def padded_like(given: str, wanted: str, strip: Callable[[str, str], str]) -> str:
    """Returns `wanted` if at one end `given` has one space more or less, and is otherwise the same."""
    is_near = strip(given, " ") == strip(wanted, " ") and abs(len(given) - len(wanted)) == 1
    return wanted if is_near else given


def with_room_for_signs(given: list[str], wanted: list[str], is_odd: list[bool]) -> list[str]:
    """Takes the pieces between numbers. A minus sign in only one output may take the place of a space."""
    result = []
    for ours, theirs, is_after, is_before in zip(given, wanted, [False, *is_odd], [*is_odd, False]):
        if is_after and is_before and ours.strip(" ") == theirs.strip(" ") != "":
            lead = len(ours) - len(ours.lstrip(" ")) - len(theirs) + len(theirs.lstrip(" "))
            if abs(lead) <= 1 and abs(len(ours) - len(theirs) - lead) <= 1:
                ours = theirs
        if is_after:
            ours = padded_like(ours, theirs, str.lstrip)
        if is_before:
            ours = padded_like(ours, theirs, str.rstrip)
        result.append(ours)
    return result + given[len(result):]


def compare_layout(given: str, wanted: str, settings: dict[str, Any], keeps_case: bool) -> Mismatch | None:
    given_pieces, wanted_pieces = ([simplified(piece, settings, keeps_case) for piece in NUMBER.split(output)]
                                   for output in (given, wanted))
    is_odd = [ours.startswith("-") != theirs.startswith("-")
              for ours, theirs in zip(NUMBER.findall(given), NUMBER.findall(wanted))]
    given_layout = PLACEHOLDER.join(with_room_for_signs(given_pieces, wanted_pieces, is_odd))
    wanted_layout = PLACEHOLDER.join(wanted_pieces)
    if given_layout == wanted_layout:
        return None
    line = last_line(commonprefix([given_layout, wanted_layout]))
    return mismatch_at("The words and numbers are right, but their layout is not: check spaces and empty lines.",
                       given, wanted, line, line)


def describe_file(name: str, given: str, wanted: str) -> Mismatch:
    """For two files that differ."""
    if given.rstrip("\n") == wanted.rstrip("\n"):
        return Mismatch(f"The file {name} is right except for the line breaks at its end.")
    line = commonprefix([given, wanted]).count("\n") + 1
    return Mismatch(f"The file {name} is not as expected. The first difference is on line {line}.")
