"""Runs unittest modules beside a submission, under a watchdog. It knows no format, and counts nothing.

    watchdog.py  the parent process: keeps the hard limits, replaces a dead worker, writes to gradus
    progress.py  in the watchdog: what has been reported, and what a death is charged to
    suite.py     in the worker: loads each module and runs its tests, which reporter.py reports
    timers.py    in the worker: time limits, on the clock of clock.py
    imports.py   whose file a name means
    deferred.py  what is not imported until it is needed
    guard.py     keeps the assertion machinery whole
"""
