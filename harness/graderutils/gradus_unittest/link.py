"""Records, one JSON object a line: from the worker to the watchdog, and from the watchdog to gradus."""

import os
import re
from functools import cache
# Bound now, as tests may replace any of these with a mock.
from json import JSONEncoder
from os import _exit, getpid, write

encode = JSONEncoder(ensure_ascii=False, allow_nan=False, default=str, skipkeys=True).encode


class Link:
    """Each record has the link's nonce, by which a reader tells it from what else was written there."""

    def __init__(self, descriptor: int, nonce: str) -> None:
        self.descriptor, self.nonce, self.process = descriptor, nonce, getpid()

    def send(self, event: str, **fields: object) -> None:
        if getpid() != self.process:
            _exit(0)  # a copy that the submission forked, and that came back into the tests
        text = encode({"event": event, "nonce": self.nonce, **fields})
        if "\\u0000" in text:  # the reader takes neither NUL nor half a surrogate pair
            text = re.sub(r"\\(?:u0000|.)", lambda match: "\\\\x00" if len(match[0]) > 2 else match[0], text)
        line = f"{text}\n".encode("utf-8", "replace")
        while line:
            line = line[write(self.descriptor, line):]


def new_nonce() -> str:
    return os.urandom(16).hex()


to_watchdog: Link | None = None


def send(event: str, **fields: object) -> None:
    """From the worker. The watchdog passes on to gradus any event that it does not know itself."""
    if to_watchdog:
        to_watchdog.send(event, **fields)


@cache
def remark_once(kind: str, subject: str) -> None:
    send("remark", kind=kind, subject=subject)
