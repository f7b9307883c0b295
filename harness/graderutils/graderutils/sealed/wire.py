"""Messages on a socket: a length, then JSON."""

import builtins
import json
import os
from _socket import MSG_NOSIGNAL, socket
from select import POLLIN, poll
from typing import Any

globals()["__builtins__"] = dict(vars(builtins))

MAX_MESSAGE_BYTES = 64 << 20
HEADER_BYTES = 4

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode
_decode = json.JSONDecoder().decode
_process_id = os.getpid


class Broken(BaseException):
    """The other end has gone, or the two no longer agree. Nothing more can be sent."""


def check_size(size: int) -> None:
    if size > MAX_MESSAGE_BYTES:
        raise Broken(f"more than {MAX_MESSAGE_BYTES >> 20} MiB of data was passed at once")


class Wire:
    def __init__(self, connection: socket) -> None:
        self._connection = connection
        self._owner = _process_id()
        self._received = bytearray()
        self._poll = poll()
        self._poll.register(connection, POLLIN)

    def send(self, message: dict[str, Any]) -> None:
        if _process_id() != self._owner:
            raise Broken("a forked process cannot reach the other side")
        data = _encode(message).encode("utf-8", "surrogatepass")
        check_size(len(data))
        try:
            self._connection.sendall(len(data).to_bytes(HEADER_BYTES, "big") + data, MSG_NOSIGNAL)
        except OSError:
            raise Broken("its process ended or crashed") from None

    def wait(self, timeout_s: float | None) -> bool:
        """Consumes nothing, so a signal's handler may raise here."""
        return bool(self._poll.poll(None if timeout_s is None else max(timeout_s, 0) * 1000))

    def read(self) -> Any:
        """Takes what has arrived. Returns the message once it is whole, and None until then."""
        try:
            data = self._connection.recv(1 << 16)
        except OSError:
            data = b""
        if not data:
            raise Broken("its process ended or crashed")
        self._received += data
        if len(self._received) < HEADER_BYTES:
            return None
        size = int.from_bytes(self._received[:HEADER_BYTES], "big")
        check_size(size)
        if len(self._received) < HEADER_BYTES + size:
            return None
        whole, self._received = self._received, bytearray()
        return _decode(whole[HEADER_BYTES:].decode("utf-8", "surrogatepass"))
