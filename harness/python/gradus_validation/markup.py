"""HTML's parse errors."""

import html5lib  # type: ignore[import]

from .report import Finding, finding_at


def check_html(source: str) -> list[Finding]:
    parser = html5lib.HTMLParser(strict=True)
    try:
        parser.parse(source)
    except html5lib.html5parser.ParseError as error:
        (line, _), code, _ = parser.errors[0]
        return [finding_at(source.split("\n"), line, f"{error} ({code})")]
    return []
