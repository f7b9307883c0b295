"""The submission's process, as the tests' side sees it."""

import os
from _socket import AF_UNIX, CMSG_SPACE, MSG_NOSIGNAL, socket
from os import pread
from sys import byteorder

from gradus_unittest import timers

LINK = "/gradus/link"
ADDRESS = f"{LINK}/student"
RESTART = "/gradus/restart"
DESCRIPTOR_BYTES = 4
PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")


def connect(address: str) -> socket:
    connection = socket(AF_UNIX)
    connection.connect(address)
    return connection


def restart() -> None:
    connection = connect(RESTART)
    started = connection.recv(1) == b"1"
    connection.close()
    if not started:
        raise OSError("the submission's process could not be started again")


class Process:
    """It has run no submitted code yet, so the files of /proc that it hands over are really its own."""

    def __init__(self) -> None:
        self.data, self._control = connect(ADDRESS), connect(ADDRESS)
        handed = self._control.recvmsg(1, CMSG_SPACE(2 * DESCRIPTOR_BYTES))[1][0][2]
        self._memory, *self._schedule = (int.from_bytes(handed[at:at + DESCRIPTOR_BYTES], byteorder)
                                         for at in range(0, len(handed), DESCRIPTOR_BYTES))
        self._control.setblocking(False)
        self._waited_ns = self._second_number(self._schedule[0]) if self._schedule else 0
        self.interruptions = 0

    def _second_number(self, descriptor: int) -> int:
        try:
            return int(pread(descriptor, 200, 0).split()[1])
        except (OSError, IndexError):  # it has ended
            return 0

    def resident_bytes(self) -> int:
        return self._second_number(self._memory) * PAGE_BYTES

    def excuse_waiting(self) -> None:
        """Time that it spent waiting for a CPU counts against no limit."""
        if self._schedule and (waited_ns := self._second_number(self._schedule[0])) > self._waited_ns:
            timers.excuse((waited_ns - self._waited_ns) / 1e9)
            self._waited_ns = waited_ns

    def interrupt(self) -> None:
        try:
            self.interruptions += self._control.send(b"!", MSG_NOSIGNAL)
        except OSError:  # the next read tells that it has ended
            pass
