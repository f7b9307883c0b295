"""Keeps what a student wrote from becoming markup, whatever a template does with it.

Templates are written for Jinja2 without autoescaping, and may or may not use `e` and `safe`. So the five characters
that mean something in HTML pass through a template as Unicode noncharacters, which no filter touches, and become
entities in the finished page.
"""

import html
import re
from html.parser import HTMLParser
from typing import Any, SupportsIndex

SPECIAL = "&<>\"'"
MASKS = "\ufdd0\ufdd1\ufdd2\ufdd3\ufdd4"
MASK = str.maketrans(SPECIAL + MASKS, MASKS + "\ufffd" * len(MASKS))
UNMASK = str.maketrans(MASKS, SPECIAL)

VOID_TAGS = {"br", "hr", "img", "wbr"}
TAGS = VOID_TAGS | set("""a abbr b blockquote caption code dd del details div dl dt em figcaption figure font
    h1 h2 h3 h4 h5 h6 i ins kbd li mark ol p pre s samp small span strong sub summary sup table tbody td tfoot th
    thead tr tt u ul var""".split())
ATTRIBUTES = {"alt", "class", "color", "colspan", "height", "open", "rowspan", "style", "target", "title", "width"}
ADDRESS = re.compile(r"(https?:|mailto:|data:image/(png|jpeg|gif|webp);|[\w.-]*([/#?]|$))", re.IGNORECASE)


def masked(value: Any) -> Any:
    return value.translate(MASK) if isinstance(value, str) and not isinstance(value, Text) else value


class Text(str):
    """Masked text that a template can still compare with its own strings."""

    def __str__(self) -> str:
        return self

    def __repr__(self) -> str:
        return f"'{masked(repr(self.translate(UNMASK))[1:-1])}'"

    def __hash__(self) -> int:
        return hash(self.translate(UNMASK))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, str) and self.translate(UNMASK) == other.translate(UNMASK)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __contains__(self, part: Any) -> bool:
        return super().__contains__(masked(part))

    def startswith(self, prefix: Any, *span: Any) -> bool:
        return super().startswith(masked(prefix), *span)

    def endswith(self, suffix: Any, *span: Any) -> bool:
        return super().endswith(masked(suffix), *span)

    def split(self, sep: str | None = None, maxsplit: SupportsIndex = -1) -> list[str]:
        return [Text(part) for part in super().split(masked(sep), maxsplit)]

    def replace(self, old: str, new: str, count: SupportsIndex = -1) -> str:
        return Text(super().replace(masked(old), new, count))


def as_text(value: Any) -> Any:
    """JSON data with every string, keys included, masked."""
    if isinstance(value, dict):
        return {as_text(key): as_text(item) for key, item in value.items()}
    if isinstance(value, list):
        return [as_text(item) for item in value]
    return Text(masked(value)) if isinstance(value, str) else value


def unmasked(value: Any) -> Any:
    """The data as it was, for a filter that does its own escaping."""
    if isinstance(value, dict):
        return {unmasked(key): unmasked(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [unmasked(item) for item in value]
    return value.translate(UNMASK) if isinstance(value, str) else value


def finished(page: str) -> str:
    for mask, character in zip(MASKS, SPECIAL):
        page = page.replace(mask, html.escape(character))
    return page.replace("\0", "\\x00")


class Formatting(HTMLParser):
    """Writes HTML out again with only tags that format, each one closed. Other tags become text."""

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.unclosed: list[str] = []

    def handle_data(self, data: str) -> None:
        self.pieces.append(masked(data))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag not in TAGS:
            return self.handle_data(self.get_starttag_text() or "")
        kept = [f' {name}="{masked(value or "")}"' for name, value in attrs
                if name in ATTRIBUTES or (name in ("href", "src") and ADDRESS.match(value or ""))]
        self.pieces.append(f"<{tag}{''.join(kept)}>")
        if tag not in VOID_TAGS:
            self.unclosed.append(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag not in TAGS:
            self.handle_data(f"</{tag}>")
        while tag in self.unclosed:
            self.pieces.append(f"</{self.unclosed[-1]}>")
            if self.unclosed.pop() == tag:
                break


def as_formatted(source: str) -> str:
    """For HTML that is meant to be the teacher's, but comes from a process in which the student's code ran."""
    parser = Formatting()
    try:
        parser.feed(source)
        parser.close()
    except AssertionError:  # how the parser refuses a malformed declaration
        return source.translate(MASK)
    return "".join(parser.pieces + [f"</{tag}>" for tag in reversed(parser.unclosed)])
