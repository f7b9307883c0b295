"""Reading submitted files, and the words for what went wrong."""

import os
from collections.abc import Callable
from typing import Any, NamedTuple

Task = dict[str, Any]
Record = dict[str, object]
Loader = Callable[[str], object]

MAX_BYTES = 4 * 1024 * 1024
MAX_CHARACTERS = 8000


class Unreadable(Exception):
    """Its text is the whole explanation."""


def missing(file: str) -> Unreadable:
    return Unreadable(f"{file} is missing from your submission.")


def clean(text: str) -> str:
    """gradus takes neither NUL nor half a surrogate pair."""
    if len(text) > MAX_CHARACTERS:
        text = text[:MAX_CHARACTERS // 2] + " ... " + text[-MAX_CHARACTERS // 2:]
    return text.encode("utf-8", "backslashreplace").decode().replace("\0", "\\x00")


class Finding(NamedTuple):
    line: int
    text: str
    message: str

    def record(self, file: str) -> Record:
        return {"file": clean(file), "line": self.line, "text": clean(self.text), "message": clean(self.message)}


def finding_at(lines: list[str], line: int, message: str) -> Finding:
    return Finding(line, lines[line - 1] if 0 < line <= len(lines) else "", message)


def files_of(task: Task) -> list[str]:
    if "file" in task:
        return [task["file"]]
    from glob import glob
    files = []
    for pattern in task["patterns"]:
        files += sorted(filter(os.path.isfile, glob(pattern))) if set(pattern) & set("*?[") else [pattern]
    return [file for file in dict.fromkeys(files) if file not in task["given"]]


def read_bytes(file: str, head: int | None = None) -> bytes:
    if not os.path.isfile(file):
        raise missing(file)
    with open(file, "rb") as stream:
        content = stream.read(head or MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise Unreadable(f"{file} is too large to check: the limit is 4 MiB.")
    return content


def read_text(file: str) -> str:
    try:
        text = read_bytes(file).decode()
    except UnicodeDecodeError as error:
        raise Unreadable(f"{file} is not UTF-8 text. Save it as UTF-8. (UnicodeDecodeError: {error})") from None
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def describe(error: BaseException, file: str, shows_frames: bool) -> str:
    if isinstance(error, Unreadable):
        return clean(str(error))
    import traceback
    summary = traceback.TracebackException.from_exception(error)
    harness = os.path.dirname(os.path.dirname(__file__))
    summary.stack[:] = [frame for frame in summary.stack if shows_frames and "importlib" not in frame.filename
                        and not frame.filename.startswith(harness + os.sep)]
    heading = f"Importing {file} failed." if shows_frames else f"{file} could not be checked."
    return clean(heading + "\n" + "".join(summary.format()).replace(f'"{os.getcwd()}/', '"'))
