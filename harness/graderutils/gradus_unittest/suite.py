"""The worker's job: import each module in turn, list its tests, and run those that have no result yet."""

import collections
import sys
import unittest
from collections.abc import Iterator
from importlib import import_module
from unittest.util import strclass

from gradus_unittest import guard, imports, libraries, link, problems, timers
from gradus_unittest.progress import Progress
from gradus_unittest.reporter import Entry, Extras, Reporter


def flatten(suite: object) -> Iterator[unittest.TestCase]:
    if isinstance(suite, unittest.TestCase):
        yield suite
    elif isinstance(suite, unittest.BaseTestSuite):
        for item in suite:
            yield from flatten(item)


def method_of(test: unittest.TestCase) -> object:
    return getattr(test, test._testMethodName, None)


def is_left_out(test: unittest.TestCase) -> bool:
    return any(getattr(owner, mark, False) for owner in (type(test), method_of(test)) for mark in guard.MARKS)


def load(name: str) -> unittest.TestSuite:
    module = import_module(name)
    imports.owners.test_files.add(module.__file__ or "")
    imports.owners.after_import()
    loader = unittest.TestLoader()
    suite = loader.loadTestsFromModule(module)
    if loader.errors:  # load_tests raised, and the loader put one failing test in the place of them all
        raise next((getattr(test, "_exception") for test in flatten(suite) if hasattr(test, "_exception")),
                   ImportError(loader.errors[0]))
    return suite


class Runner:
    """`listed` gives a format's own fields for the list of tests, and `extras` those for a result."""

    def __init__(self, listed: Extras, extras: Extras) -> None:
        self.listed, self.extras = listed, extras
        self.watches = guard.watch_framework([Reporter, timers.Limit])
        imports.owners.after_import = self.restore
        libraries.before_imports()

    def restore(self) -> None:
        for name in guard.restore(self.watches):
            link.send("remark", kind="tampered", subject=name)

    def list_tests(self, tests: list[unittest.TestCase]) -> list[dict[str, object]]:
        seen: collections.Counter[str] = collections.Counter()
        listing: list[dict[str, object]] = []
        for test in tests:
            seen[test.id()] += 1
            listing.append({"key": f"{test.id()} {seen[test.id()]}", "case": strclass(type(test)),
                            "name": str(test), "title": test.shortDescription() or str(test),
                            "left_out": is_left_out(test), **self.listed(test)})
        return listing

    def find_pending(self, group: int, tests: list[unittest.TestCase], progress: Progress) -> list[Entry]:
        listing = self.list_tests(tests)
        if group not in progress.listings:
            link.send("group", group=group, tests=listing)
        first = progress.listings.get(group, listing)
        indexes = {item["key"]: index for index, item in enumerate(first) if (group, index) not in progress.reported}
        watches = {case: self.watches + guard.watch_case(case) for case in set(map(type, tests))}
        return [Entry(indexes[item["key"]], test, bool(item["left_out"]), watches[type(test)])
                for test, item in zip(tests, listing) if item["key"] in indexes]

    def run_tests(self, group: int, suite: unittest.TestSuite, pending: list[Entry]) -> None:
        while pending:
            count, case = len(pending), type(pending[0].test)
            reporter = Reporter(group, pending, self.extras, timers.Limit(may_expire=True))
            try:
                with reporter.limit:
                    suite.run(reporter)
                return
            except BaseException as error:  # a class's or module's fixture exited, or ran out of time
                if len(pending) == count:  # otherwise it may have been the tear-down of the class before
                    reporter.charge([entry for entry in pending if entry.test.__class__ is case], error)
            self.restore()
            suite = unittest.TestSuite(entry.test for entry in pending)

    def run_group(self, group: int, name: str, progress: Progress) -> bool:
        """A group that is over is still imported, as later ones may rely on what that does."""
        link.send("load", group=group)
        try:
            with timers.Limit():
                suite = load(name)
                tests = list(flatten(suite))
                pending = self.find_pending(group, tests, progress)
        except BaseException as error:
            link.send("load-error", group=group, **problems.describe(error))
            return group in progress.listings
        link.send("loaded", group=group)
        if len(pending) < len(tests):
            suite = unittest.TestSuite(entry.test for entry in pending)
        self.run_tests(group, suite, pending)
        flush_errors()
        link.send("group-end", group=group)
        return True

    def run(self, modules: list[str], progress: Progress) -> None:
        for group, name in enumerate(modules):
            if group not in progress.unloadable and not self.run_group(group, name, progress):
                break
        self.restore()


def flush_errors() -> None:
    if sys.__stderr__ and not sys.__stderr__.closed:
        sys.__stderr__.flush()
