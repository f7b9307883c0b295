"""The process that holds no submitted code. It forks workers until every test has a result."""

import contextlib
import json
import os
import resource
import select
import signal
import sys
import traceback
from collections.abc import Callable
from time import monotonic

from gradus_unittest import clock, guard, link, timers
from gradus_unittest.hints import NoReturn
from gradus_unittest.problems import Problem, plain
from gradus_unittest.progress import Progress
from gradus_unittest.usage import Usage

LOOK_SECONDS = 0.02
# A loop that writes without end then gets an OSError, before the sandbox's limit ends the whole run.
MAX_FILE_BYTES = 256 << 20
# How long a worker has to act on its own alarm: one long call into C puts that off. A test may go on
# after a limit that it expects to expire, so that is worth a longer wait.
GRACE_SECONDS, LONG_GRACE_SECONDS = 1.0, 5.0

Work = Callable[[Progress], None]


def be_worker(work: Work, progress: Progress, records: int, errors: int, nonce: str) -> NoReturn:
    try:
        os.setpgid(0, 0)
        os.close(progress.channel.descriptor)
        nothing = os.open(os.devnull, os.O_RDWR)
        for source, target in ((nothing, 0), (nothing, 1), (errors, 2)):
            os.dup2(source, target)
        with contextlib.suppress(ValueError):  # it is lower already
            resource.setrlimit(resource.RLIMIT_FSIZE, (MAX_FILE_BYTES, MAX_FILE_BYTES))
        link.to_watchdog = link.Link(records, nonce)
        timers.start_in_worker()
        work(progress)
        link.send("finished", canary_passed=guard.canary_passes())
    except BaseException:
        traceback.print_exc(file=sys.__stderr__)
    finally:
        os._exit(1)


def describe_end(status: int) -> Problem:
    code = os.waitstatus_to_exitcode(status)
    if code >= 0:
        return plain("exit", f"Python was ended with exit status {code} before this was finished.")
    return plain("crash", f"Python crashed: {signal.strsignal(-code)} (signal {-code}).")


class Worker:
    """The watchdog's side of one worker."""

    def __init__(self, work: Work, progress: Progress, memory_bytes: int | None) -> None:
        self.progress, self.memory_bytes, self.nonce = progress, memory_bytes, link.new_nonce()
        (self.records, records), (self.errors, errors) = os.pipe(), os.pipe()
        self.process = os.fork()
        if self.process == 0:
            os.close(self.records)
            os.close(self.errors)
            be_worker(work, progress, records, errors, self.nonce)
        os.close(records)
        os.close(errors)
        self.open_pipes = [self.errors, self.records]
        self.unread = bytearray()
        self.last_words: Problem | None = None  # why the worker ended itself
        self.clock, self.usage = clock.Clock(self.process), Usage(self.process)
        self.seconds = timers.backstop
        self.deadline = self.clock.now() + self.seconds

    def take(self, line: bytes) -> None:
        try:
            record = json.loads(line[line.index(b'{"event"'):])
        except (ValueError, RecursionError):  # a submission wrote to a descriptor that is not its own
            return
        if record.pop("nonce", None) != self.nonce:
            return
        if record["event"] == "deadline":
            self.seconds = record["seconds"]
            self.deadline = record["at"] + (LONG_GRACE_SECONDS if record["may_expire"] else GRACE_SECONDS)
        elif record["event"] == "last-words":
            self.last_words = record["problem"]
        else:
            self.progress.take(record)

    def read(self, seconds: float) -> None:
        for pipe in select.select(self.open_pipes, [], [], seconds)[0]:
            data = os.read(pipe, 1 << 16)
            if not data:
                self.open_pipes.remove(pipe)
            elif pipe == self.errors:
                self.progress.note_stderr(data)
            else:
                self.unread += data
                if b"\n" in data:
                    *lines, self.unread = self.unread.split(b"\n")
                    for line in lines:
                        self.take(bytes(line))

    def look(self) -> Problem | None:
        ended, status = os.waitpid(self.process, os.WNOHANG)
        if ended:
            return describe_end(status)
        self.usage.look()
        if self.memory_bytes and self.usage.resident_bytes() > self.memory_bytes:
            return plain("memory", f"Used more than {self.memory_bytes >> 20} MiB of memory.")
        if self.clock.now() > self.deadline:
            self.read(0)  # the watchdog may be the one that is late
            if self.clock.now() > self.deadline:
                return plain("timeout", timers.describe(self.seconds))
        return None

    def watch(self) -> None:
        problem = None
        next_look = monotonic() + LOOK_SECONDS
        while not problem and not self.progress.is_over:
            self.read(LOOK_SECONDS)
            if monotonic() >= next_look:
                problem = self.look()
                next_look = monotonic() + LOOK_SECONDS
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process, signal.SIGKILL)
        if problem:
            self.bury(problem)

    def bury(self, problem: Problem) -> None:
        with contextlib.suppress(ChildProcessError):
            if not os.waitpid(self.process, os.WNOHANG)[0]:
                os.kill(self.process, signal.SIGKILL)  # it may have left its group
                os.waitpid(self.process, 0)
        self.read(0)  # one read empties a pipe
        if not self.progress.is_over:
            self.progress.worker_died(self.last_words or problem)
        os.close(self.records)
        os.close(self.errors)
        self.clock.close()


def supervise(channel: link.Link, work: Work, memory_bytes: int | None) -> None:
    """Calls `work` in one worker after another, until one gets through it. Ends with the completion record."""
    progress = Progress(channel)
    while not progress.is_over:
        Worker(work, progress, memory_bytes).watch()
    progress.abandon(plain("not-run", "This test was never run."))
    channel.send("completion", canary_passed=progress.canary_passed)
