"""The private channel: one JSON object a line, each with the nonce of its run of pytest."""

import os
# Bound now, as cases may replace any of these with a mock.
from json import JSONEncoder
from os import getpid, write

VARIABLE = "GRADUS_CHANNEL"
encode = JSONEncoder().encode


def clean(value: object) -> object:
    """The reader takes neither NUL nor half a surrogate pair."""
    if isinstance(value, str):
        return value.encode("utf-8", "backslashreplace").decode().replace("\0", "\\x00")
    return value


class Channel:
    """Sends nothing in a pytest that another one started, or in a forked copy of the process."""

    def __init__(self) -> None:
        self.path = os.environ.pop(VARIABLE, None)
        self.descriptor = os.open(self.path, os.O_WRONLY | os.O_APPEND) if self.path else None
        self.nonce = os.urandom(16).hex()
        self.process = getpid()

    def send(self, event: str, **fields: object) -> None:
        if self.descriptor is None or getpid() != self.process:
            return
        record = {key: clean(value) for key, value in dict(event=event, nonce=self.nonce, **fields).items()}
        line = (encode(record) + "\n").encode()
        while line:
            line = line[write(self.descriptor, line):]

    def hand_back(self) -> None:
        """Lets a later run of pytest, which is then not a nested one, report too."""
        if self.path:
            os.environ[VARIABLE] = self.path
