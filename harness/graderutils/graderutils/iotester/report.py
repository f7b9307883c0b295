"""What a check tells the student, and its plain-text form. Every string here is text, never HTML."""

import re
from os.path import commonprefix
from typing import NamedTuple

from graderutils.iotester.console import ECHO_END, ECHO_START

TEXT_WIDTH = 1200  # characters shown of one output or value
MAX_VALUE_CHARACTERS = 100_000
DEFAULT_REPR = re.compile(r"<(?:\w+\.)*(\w+) object at 0x[0-9a-f]+>")


class Mismatch(NamedTuple):
    reason: str
    places: tuple[int, int] | None = None  # where the student's text and the model's part


class Pair(NamedTuple):
    """What the student's program gave and what was expected. `wanted` is None when there is nothing to compare."""

    noun: str
    given: str
    wanted: str | None = None
    places: tuple[int, int] | None = None
    differs: bool = False
    labels: tuple[str, str] = ("Your", "Expected")

    def panels(self, width: int) -> list[tuple[str, str]]:
        """Titles and texts, cut to the surroundings of the difference."""
        texts = [self.given] if self.wanted is None else [self.given, self.wanted]
        common = len(commonprefix(texts)) if self.differs else 0
        return [(f"{label} {self.noun}", excerpt(text, place, width))
                for label, text, place in zip(self.labels, texts, self.places or (common, common))]


class Report(NamedTuple):
    reason: str
    notes: list[str]  # paragraphs: a hint, what was called, the teacher's words
    pairs: list[Pair]
    given_data: list[tuple[str, str]]  # titles and texts: the inputs and arguments


def shown(value: object) -> str:
    try:
        return DEFAULT_REPR.sub(r"<\1 object>", repr(value)[:MAX_VALUE_CHARACTERS])
    except Exception:
        return "(a value that cannot be shown)"


def excerpt(text: str, place: int, width: int) -> str:
    start = max(0, min(place - width // 3, len(text) - width))
    if start:
        start = text.find("\n", start, place) + 1 or start
    piece = ("[...]\n" if start else "") + text[start:start + width] + ("\n[...]" if start + width < len(text) else "")
    return piece.encode(errors="replace").decode()  # a lone surrogate cannot be written out


def indented(title: str, text: str) -> str:
    """Typed input is followed by the line break that a terminal would show."""
    lines = text.replace(ECHO_START, "").replace(ECHO_END, "\n").removesuffix("\n").split("\n")
    return f"{title}:\n" + "\n".join(f"  | {line}" for line in lines) if text else f"{title}: (nothing)"


def as_text(report: Report) -> str:
    panels = [panel for pair in report.pairs for panel in pair.panels(TEXT_WIDTH)]
    panels += [(title, excerpt(text, 0, TEXT_WIDTH)) for title, text in report.given_data]
    return "\n".join(filter(None, [report.reason, *report.notes, *(indented(*panel) for panel in panels)]))
