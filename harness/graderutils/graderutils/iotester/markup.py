"""A Report as HTML. All text passes through `escaped`."""

import re

from graderutils.iotester.console import ECHO_END, ECHO_START
from graderutils.iotester.report import Pair, Report, excerpt

WIDTH = 6000  # characters shown of one output or value
DIFF_SECONDS = 0.2  # after which the marks are coarser
ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;", "\0": "\ufffd"})
ECHO_MARK = re.compile(f"([{ECHO_START}{ECHO_END}])")

# Pieces of a text, each with whether the other text lacks it.
Pieces = list[tuple[bool, str]]


def escaped(text: str) -> str:
    return text.translate(ENTITIES).encode(errors="replace").decode()


def differences(given: str, wanted: str) -> list[Pieces]:
    try:
        from diff_match_patch import diff_match_patch  # type: ignore[import]
    except ImportError:  # colours are not worth a grade
        return [[(False, given)], [(False, wanted)]]
    differ = diff_match_patch()
    differ.Diff_Timeout = DIFF_SECONDS
    edits = differ.diff_main(given, wanted)
    differ.diff_cleanupSemantic(edits)
    return [[(kind != differ.DIFF_EQUAL, text) for kind, text in edits if kind != other]
            for other in (differ.DIFF_INSERT, differ.DIFF_DELETE)]


def marked(pieces: Pieces, style: str) -> str:
    html = []
    is_typed = False
    for differs, text in pieces:
        for part in filter(None, ECHO_MARK.split(text)):
            if part in (ECHO_START, ECHO_END):
                is_typed = part == ECHO_START
                html.append("" if is_typed else "\n")
                continue
            classes = " ".join([style] * differs + ["iotester-input"] * is_typed)
            content = escaped(part.replace("\n", "\u21b5\n") if differs else part)
            html.append(f'<span class="{classes}">{content}</span>' if classes else content)
    return "".join(html)


def panel(title: str, content: str) -> str:
    # A browser drops the line break that follows <pre>, and would else drop the output's own.
    body = f"<pre>\n{content}</pre>" if content else "<p><em>(nothing)</em></p>"
    return f'<div class="iotester-panel"><strong>{escaped(title)}</strong>{body}</div>'


def pair_html(pair: Pair) -> str:
    titles, texts = zip(*pair.panels(WIDTH))
    pieces = differences(*texts) if pair.differs else [[(False, text)] for text in texts]
    panels = map(panel, titles, map(marked, pieces, ("iotester-incorrect", "iotester-correct")))
    return f'<div class="iotester-pair">{"".join(panels)}</div>'


def paragraph(text: str) -> str:
    content = escaped(excerpt(text, 0, WIDTH))
    is_table = "\n" in text and "  " in text  # teachers line up columns in `desc`
    return f"<pre>\n{content}</pre>" if is_table else "<p>" + content.replace("\n", "<br>") + "</p>"


def as_html(report: Report) -> str:
    parts = [paragraph(text) for text in (report.reason, *report.notes) if text]
    parts += map(pair_html, report.pairs)
    parts += [panel(title, escaped(excerpt(text, 0, WIDTH))) for title, text in report.given_data]
    return f'<div class="iotester">{"".join(parts)}</div>'
