"""Keeps hypothesis and the standard streams in working order from test to test."""

import os
import sys
import time

from gradus_unittest import timers

TIMED_BY_HYPOTHESIS = ("hypothesis.core", "hypothesis.stateful", "hypothesis.internal.conjecture.data",
                       "hypothesis.internal.conjecture.engine", "hypothesis.internal.conjecture.junkdrawer")


class FairTime:
    """Stands for the `time` module where deadlines and health checks would otherwise fail on a busy machine."""

    perf_counter = staticmethod(timers.now)

    def __getattr__(self, name: str) -> object:
        return getattr(time, name)


def before_imports() -> None:
    # Its default is in the working directory, where a submission could bring its own examples.
    os.environ.setdefault("HYPOTHESIS_STORAGE_DIRECTORY", f"{os.environ.get('HOME', '/tmp')}/.hypothesis")


def before_test() -> None:
    for name in TIMED_BY_HYPOTHESIS:
        names = vars(sys.modules[name]) if name in sys.modules else {}
        if names.get("time") is time:
            names["time"] = FairTime()
        names.update(dict.fromkeys(names.keys() & {"perf_counter", "_perf_counter"}, timers.now))
    for name in ("stdout", "stderr"):  # a submission may have closed one in an earlier test
        if getattr(sys, name) is getattr(sys, f"__{name}__") and getattr(getattr(sys, name), "closed", False):
            stream = open(1 if name == "stdout" else 2, "w", encoding="utf-8", errors="replace", closefd=False)
            setattr(sys, name, stream)
            setattr(sys, f"__{name}__", stream)
