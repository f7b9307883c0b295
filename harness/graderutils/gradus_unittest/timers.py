"""Time limits in the worker. An alarm ends the code and keeps the process; the watchdog knows each
deadline too, and kills a worker that stays past it.

    with timers.Limit(30) as limit:   # raises TimeoutExit on an overrun, even one that the code caught
        ...
"""

import os
from _thread import get_ident
from signal import ITIMER_REAL, SIGALRM, setitimer, signal
from types import FrameType

from gradus_unittest import clock, link

REPEAT_SECONDS = 0.25
OWN_FOLDER = os.path.dirname(__file__)

# The limit on what has none of its own: imports, fixtures, and the rest of a test whose limit was displaced.
backstop = 60.0
active: "list[Limit]" = []
overruns: "list[float]" = []  # the limits that the current test passed, unless it expected to
main_thread = get_ident()
own_clock = clock.Clock(os.getpid())
latest = float("-inf")


class TimeoutExit(BaseException):
    """Not an Exception, so that `except Exception` lets it through."""


def start_in_worker() -> None:
    global own_clock, latest
    own_clock.close()
    own_clock, latest = clock.Clock(os.getpid()), float("-inf")


def now() -> float:
    """Never goes back, though an excuse may come after the time that it is for."""
    global latest
    latest = max(latest, own_clock.now())
    return latest


def excuse(seconds: float) -> None:
    """Stops the clock for time that a process out of the watchdog's sight waited for a CPU."""
    clock.excused[clock.TOLD_BY_WORKER] += int(seconds * 1e9)


def on_alarm(number: int, frame: FrameType | None) -> None:
    if not active:
        return
    limit = active[-1]
    left = limit.deadline - now()
    if left > 0:
        setitimer(ITIMER_REAL, left + 0.001)
    elif frame and frame.f_code.co_filename.startswith(OWN_FOLDER):
        setitimer(ITIMER_REAL, 0.001)  # a record must not be cut short
    else:
        setitimer(ITIMER_REAL, REPEAT_SECONDS)
        limit.has_expired = True
        raise limit.error()


class Limit:
    """Displaces the enclosing limit, which afterwards starts again with at least the backstop.

    An overrun makes the current test an error whatever becomes of the exception, unless `may_expire`.
    In another thread than the main one it does nothing, and the main thread's limit holds.
    """

    def __init__(self, seconds: float | None = None, may_expire: bool = False) -> None:
        self.seconds = backstop if seconds is None else seconds
        self.may_expire = may_expire
        self.has_expired = False
        self.deadline = 0.0

    def error(self) -> TimeoutExit:
        return TimeoutExit(describe(self.seconds))

    def restart(self) -> None:
        self.deadline = now() + self.seconds
        link.send("deadline", at=self.deadline, seconds=self.seconds, may_expire=self.may_expire)
        signal(SIGALRM, on_alarm)
        setitimer(ITIMER_REAL, self.seconds)

    def __enter__(self) -> "Limit":
        if get_ident() == main_thread:
            if self.seconds <= 0:  # as with alarm(0), which sets no limit
                self.seconds = backstop
            active.append(self)
            self.restart()
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if self not in active:
            return
        setitimer(ITIMER_REAL, 0)
        self.has_expired = self.has_expired or now() > self.deadline
        del active[active.index(self):]
        if active:
            active[-1].seconds = max(active[-1].seconds, backstop)
            active[-1].restart()
        if self.has_expired:
            if not self.may_expire:
                overruns.append(self.seconds)
            if not isinstance(error, TimeoutExit):
                raise self.error() from None


def describe(seconds: float) -> str:
    unit = "second" if seconds == 1 else "seconds"
    return f"Timed out after {seconds:g} {unit}. Look for a loop that never ends, or for work that is too slow."
