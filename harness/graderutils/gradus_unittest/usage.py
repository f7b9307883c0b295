"""What a worker and its descendants use, as /proc tells it."""

import os
from collections.abc import Iterator

from gradus_unittest import clock

PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")
CORES = len(os.sched_getaffinity(0))


def words(path: str) -> list[bytes]:
    """Empty once the process is gone."""
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read().split()
    except OSError:
        return []


def threads_beneath(process: int) -> Iterator[tuple[int, int]]:
    waiting = [process]
    while waiting:
        process = waiting.pop()
        try:
            threads = os.listdir(f"/proc/{process}/task")
        except OSError:
            continue
        for thread in threads:
            yield process, int(thread)
            waiting += map(int, words(f"/proc/{process}/task/{thread}/children"))


class Usage:
    def __init__(self, worker: int) -> None:
        self.worker = worker
        self.waits: dict[int, int] = {}
        self.processes = {worker}

    def look(self) -> None:
        """Excuses the time for which the worker, itself asleep, was held up by a thread or child without a CPU."""
        threads = list(threads_beneath(self.worker))
        self.processes = {process for process, _ in threads}
        counts = {thread: words(f"/proc/{process}/task/{thread}/schedstat") for process, thread in threads}
        waits = {thread: int(fields[1]) for thread, fields in counts.items() if fields}
        grown = [wait - self.waits.get(thread, 0) for thread, wait in waits.items()]
        own = waits.get(self.worker, 0) - self.waits.get(self.worker, 0)
        self.waits = waits
        # With more busy threads than cores they delay each other, which is no excuse.
        if grown and sum(wait > max(grown) / 4 for wait in grown) <= CORES:
            clock.excused[clock.SEEN_BY_WATCHDOG] += max(grown) - own

    def resident_bytes(self) -> int:
        """Of the largest process: a sum would count what forked processes share again and again."""
        sizes = [words(f"/proc/{process}/statm") for process in self.processes]
        return PAGE_BYTES * max((int(fields[1]) for fields in sizes if fields), default=0)
