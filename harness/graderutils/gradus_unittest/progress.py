"""The watchdog's account of the run. It outlives the workers, and tells each new one where to go on."""

from time import monotonic

from gradus_unittest.hints import Any
from gradus_unittest.link import Link
from gradus_unittest.problems import Problem, plain

MAX_STDERR = 50_000

Record = dict[str, Any]


class Progress:
    """A worker announces what it is about to do, so that its death can be charged to that:

        step    kind, fields: the record to send, with the problem added, if it dies there. That ends the run.
        load    group; then `loaded` or `load-error`
        start   group, test; then `test`
    """

    def __init__(self, channel: Link) -> None:
        self.channel = channel
        self.listings: dict[int, list[Record]] = {}
        self.reported: set[tuple[int, int]] = set()
        self.ended: set[int] = set()
        self.unloadable: set[int] = set()
        self.remarks: set[str] = set()
        self.stage: Record = {"event": "new"}
        self.has_advanced = False  # the present worker has reported a test
        self.is_over = self.canary_passed = False
        self.stderr = b""
        self.group_began = monotonic()

    def note_stderr(self, data: bytes) -> None:
        self.stderr += data[:max(4 * MAX_STDERR - len(self.stderr), 0)]

    def pending(self, group: int) -> list[int]:
        return [test for test in range(len(self.listings[group])) if (group, test) not in self.reported]

    def report(self, record: Record) -> None:
        group, test = record["group"], record["test"]
        if (group, test) not in self.reported:
            self.reported.add((group, test))
            header = self.listings[group][test].get("headers", {}).get(record["status"])
            self.channel.send(**record, **({"header": header} if header else {}))

    def charge(self, group: int, tests: list[int], problem: Problem) -> None:
        for test in tests:
            is_left_out = self.listings[group][test]["left_out"]
            outcome: Problem = {"status": "skipped"} if is_left_out else {"status": "error", **problem}
            self.report({"event": "test", "group": group, "test": test, "seconds": 0, **outcome})

    def end_group(self, group: int, problem: Problem) -> None:
        if group not in self.ended:
            self.ended.add(group)
            self.charge(group, self.pending(group), problem)
            self.channel.send("group-end", group=group, seconds=monotonic() - self.group_began,
                              stderr=self.stderr.decode(errors="replace")[:MAX_STDERR])
            self.stderr, self.group_began = b"", monotonic()

    def fail_to_load(self, group: int, problem: Problem) -> None:
        if group in self.listings:  # it loaded for an earlier worker, whose results stand
            self.unloadable.add(group)
            self.end_group(group, problem)
        else:
            self.channel.send("load-error", group=group, **problem)
            self.is_over = True

    def take(self, record: Record) -> None:
        event = record["event"]
        if event in ("step", "load", "loaded", "start"):
            self.stage = record
        elif event == "test":
            self.report(record)
            self.stage, self.has_advanced = {"event": "loaded", "group": record["group"]}, True
        elif event == "load-error":
            self.fail_to_load(record["group"], {key: record[key] for key in record.keys() - {"event", "group"}})
        elif event == "group-end":
            self.end_group(record["group"], plain("not-run", "This test was never run."))
        elif event == "finished":
            self.is_over, self.canary_passed = True, record["canary_passed"]
        elif event != "remark" or str(record) not in self.remarks:
            if event == "group":
                self.listings[record["group"]] = record["tests"]
            elif event == "remark":
                self.remarks.add(str(record))
            self.channel.send(**record)

    def charge_fixture(self, group: int, problem: Problem) -> None:
        """After a test it may have been a tear-down. If it was a set-up, the next worker dies there at once."""
        pending, listing = self.pending(group), self.listings[group]
        if not pending:
            if not self.has_advanced:
                self.unloadable.add(group)
            self.end_group(group, problem)
        elif not self.has_advanced:
            self.charge(group, [test for test in pending if listing[test]["case"] == listing[pending[0]]["case"]],
                        problem)

    def worker_died(self, problem: Problem) -> None:
        stage = self.stage
        if stage["event"] == "start":
            self.charge(stage["group"], [stage["test"]], problem)
        elif stage["event"] == "loaded":
            self.charge_fixture(stage["group"], problem)
        elif stage["event"] == "load":
            self.fail_to_load(stage["group"], problem)
        else:
            self.is_over = True
            if self.listings:
                self.abandon(problem)
            elif stage["event"] == "step":
                self.channel.send(stage["kind"], **stage["fields"], **problem)
            else:
                self.channel.send("fault", output=f"{problem['output']}\n{self.stderr.decode(errors='replace')}")
        self.stage, self.has_advanced = {"event": "new"}, False

    def abandon(self, problem: Problem) -> None:
        for group in self.listings:
            self.end_group(group, problem)
