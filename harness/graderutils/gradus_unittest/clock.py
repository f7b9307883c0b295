"""A clock that stands still while the tests wait for a CPU, so that a busy machine causes no timeout."""

import mmap
import os
from os import pread
from time import monotonic

# Shared by the watchdog and its workers: nanoseconds that others than the worker's main thread waited.
excused = memoryview(mmap.mmap(-1, 16)).cast("q")
SEEN_BY_WATCHDOG, TOLD_BY_WORKER = range(2)


class Clock:
    def __init__(self, process: int) -> None:
        self.waited = 0.0
        try:
            self.descriptor = os.open(f"/proc/{process}/schedstat", os.O_RDONLY)
        except OSError:  # the kernel keeps no such count
            self.descriptor = -1

    def now(self) -> float:
        """Seconds. The watchdog and the worker read the same from their clocks of that worker."""
        while True:
            before = self.waited
            moment = monotonic()
            try:
                self.waited = int(pread(self.descriptor, 100, 0).split()[1]) / 1e9
            except (OSError, ValueError, IndexError):
                pass
            if self.waited == before:  # otherwise the wait may have come after `moment`
                return moment - before - sum(excused) / 1e9

    def close(self) -> None:
        if self.descriptor >= 0:
            os.close(self.descriptor)
