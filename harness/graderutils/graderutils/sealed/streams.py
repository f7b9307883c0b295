"""The standard streams of the submission's process. They lead to whatever the tests have as theirs."""

import builtins
from io import BufferedIOBase, TextIOBase

from .proxies import Request

globals()["__builtins__"] = dict(vars(builtins))

FLUSH_CHARACTERS = 1 << 14


class Unsent:
    """What was written goes with the next message, or with one of its own once there is much."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._writes: list[tuple[bool, str]] = []
        self._size = 0

    def add(self, is_error: bool, text: str) -> None:
        self._writes.append((is_error, text))
        self._size += len(text) + 1
        if self._size > FLUSH_CHARACTERS:
            self._request("flush", None)

    def take(self) -> tuple[tuple[bool, str], ...]:
        writes, self._writes, self._size = self._writes, [], 0
        return tuple(writes)


class OutputBytes(BufferedIOBase):
    def __init__(self, text: "Output") -> None:
        self._text = text

    def writable(self) -> bool:
        return True

    def write(self, data: object) -> int:
        return self._text.write(str(data, "utf-8", "replace")) and len(data)  # type: ignore[call-overload,arg-type]


class Output(TextIOBase):
    encoding = "utf-8"

    def __init__(self, unsent: Unsent, is_error: bool) -> None:
        self._unsent, self._is_error = unsent, is_error
        self.buffer = OutputBytes(self)

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._unsent.add(self._is_error, str.__str__(text))
        return len(text)

    def reconfigure(self, **_: object) -> None:
        """Text crosses as text, so no setting matters."""

    def close(self) -> None:
        """Later tests need it."""


class Input(TextIOBase):
    encoding = "utf-8"

    def __init__(self, request: Request) -> None:
        self._request = request

    def readable(self) -> bool:
        return True

    def read(self, size: int | None = -1) -> str:
        return str(self._request("read", False, -1 if size is None else size))

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        return str(self._request("read", True, size))
