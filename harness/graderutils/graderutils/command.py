"""The `graderutils` command. It reports facts; src/formats/graderutils reads them and computes the score.

Start it as bin/graderutils, in the submission's folder. `prepare.sh` makes a compiled copy of this tree.

Environment
    EXERCISE_PATH    the teacher's files; `--exercise-path` overrides it
    GRADUS_CHANNEL   the private channel
    GRADUS_PLAN      the plan, as JSON text. All keys but `groups` are optional:
        groups        module names, in order
        timeout       testmethod_timeout, in seconds
        backstop      seconds for an import or a fixture; by default 60, or `timeout` if that is more
        memory_bytes  a worker that holds more is killed. Keep it below the sandbox's limit, which ends the whole run
        files         the names in config.yaml's `files`, or null
        validation    tasks, as in src/runners/validation/validation.h. They need the prepared copy.
        iotester      true does what `--use-iotester` does
        sealed        true when the submission is in another sandbox

Records: a JSON object a line, with `event` and the `nonce` of the first. Skip lines without that nonce.
    open        arguments: the command's
    validation  as gradus_validation has it, or task (index) and a PROBLEM if the worker died there.
    load-error  group (index), PROBLEM. Its module could not be imported. No later group runs.
    group       group, tests: a list of {name: str(test), title, points, left_out}. `points` is null without the
                decorator, else as the teacher gave it (a string if it was no number). `left_out` is true for a
                test that is marked as skipped or as an expected failure.
    test        group, test (index in `tests`), status (passed, failed, error, skipped), seconds, and where they
                exist header, user_data, iotester_data and a PROBLEM. Exactly one for each listed test.
                `skipped` is the teacher's skip or expected failure; the submission's skip is an `error`.
    group-end   group, seconds, stderr
    remark      kind, subject. `tampered`: a replaced name. `outranked`: a submitted file that lost to the
                teacher's or a library's. `fixture`: the traceback of a tearDownClass or tearDownModule.
                In sealed mode, `lent`: a model's module that the submission got; `withheld`: a file that it did not;
                `unsealed`: what the tests did that may have run submitted code on their side.
    fault       output. The harness itself failed before any submitted code ran: not graded.
    completion  canary_passed. The last record. If that is true, a test that must fail passed: trust no pass.

PROBLEM stands for these fields:
    output      the traceback without the framework's frames, or a sentence
    exception   the class's name, or "" if there was none
    cause       exception, timeout, memory, crash, exit, tampering, skip or not-run
    missing     only after a ModuleNotFoundError: {module: top-level name, importer: teacher, student or library,
                expected: whether the exercise shows that a submitted file has this name}

Hooks, imported only when the plan needs them. All run in each worker, so again after one died.
    graderutils.sealed.tests.Sealing.connect   if `sealed`; first
    graderutils.iotester.set_up()              if `iotester`; in the watchdog, so only once
    graderutils.validation.Validation(tasks)   if there are tasks
    gradus_unittest.timers.Limit(seconds)      a limit that displaces the test's; see also timers.excuse
    gradus_unittest.link.send(event, **fields) a record of one's own
    gradus_unittest.problems.describe(error)   a PROBLEM
    test.iotester_data                         is copied to the record, like test.user_data
"""

import gc
import json
import os
import sys
import traceback
import unittest
from importlib import import_module

from graderutils import graderunittest
from gradus_unittest import deferred, imports, link, suite, timers, watchdog
from gradus_unittest.hints import Any, NoReturn
from gradus_unittest.progress import Progress

MAX_DATA_CHARACTERS = 4 << 20

Plan = dict[str, Any]


def unwrap(method: Any) -> Any:
    return unwrap(method.__wrapped__) if hasattr(method, "__wrapped__") else method


def python_path() -> list[str]:
    return [os.path.abspath(folder) for folder in os.environ.get("PYTHONPATH", "").split(":") if folder]


def list_points(test: unittest.TestCase) -> dict[str, object]:
    """A test that the submission defines earns nothing, though `from answer import *` brings it in."""
    method: Any = suite.method_of(test)
    code = getattr(unwrap(method), "__code__", None)
    if not hasattr(method, "gradus_points") or (code and imports.owners.owner(code.co_filename) == "student"):
        return {"points": None}
    points, headers = method.gradus_points
    is_number = isinstance(points, (int, float)) and abs(points) < 1e15
    return {"points": points + 0 if is_number else repr(points),
            "headers": {status: str(text) for status, text in headers.items() if text}}


def attached_data(test: unittest.TestCase) -> dict[str, object]:
    found = {}
    for name in ("user_data", "iotester_data"):
        value = getattr(test, name, None)
        try:
            if value is not None and len(link.encode(value)) <= MAX_DATA_CHARACTERS:
                found[name] = value
        except (ValueError, RecursionError) as error:  # NaN, or a structure that holds itself
            print(f"{test}: {name} is left out: {error}", file=sys.stderr)
    return found


def find_owners(plan: Plan, exercise: str) -> imports.Owners:
    expected = plan.get("files")
    if expected is None:
        expected = [task["file"] for task in plan.get("validation") or ()]
        if os.path.isdir(f"{exercise}/model"):
            expected += os.listdir(f"{exercise}/model")
    return imports.Owners(os.getcwd(), exercise, [*plan["groups"], "model"], expected, plan.get("files") is not None)


def work(plan: Plan, exercise: str, progress: Progress, sealing: Any) -> None:
    tasks = plan.get("validation") or []
    validation = import_module("graderutils.validation").Validation(tasks, bool(progress.listings)) if tasks else None
    imports.install(find_owners(plan, exercise), python_path())
    runner = suite.Runner(list_points, attached_data)
    if sealing:
        sealing.connect()
    if not validation or validation.finish():
        runner.run(plan["groups"], progress)


def exercise_path(arguments: list[str]) -> str:
    words = [word for argument in arguments for word in argument.split("=", 1)]
    given = [value for flag, value in zip(words, words[1:]) if flag == "--exercise-path"]
    return os.path.abspath(given[-1] if given else os.environ.get("EXERCISE_PATH", "/exercise"))


def run(plan: Plan, channel: link.Link) -> None:
    exercise = os.environ["EXERCISE_PATH"] = exercise_path(sys.argv[1:])
    graderunittest.testmethod_timeout = plan.get("timeout", 60)
    timers.backstop = plan.get("backstop") or max(60, graderunittest.testmethod_timeout)
    uses_iotester = plan.get("iotester") or "--use-iotester" in sys.argv
    # IOTester and sealed mode step into imports, so nothing of the harness's own is left for later.
    if uses_iotester or plan.get("sealed") or deferred.could_be_hidden([".", exercise, *python_path()]):
        deferred.import_rest()
    if uses_iotester:
        import_module("graderutils.iotester").set_up()
    sealing = None
    if plan.get("sealed"):
        sealing = import_module("graderutils.sealed.tests").Sealing(plan, find_owners(plan, exercise))
    gc.freeze()  # a worker then copies fewer pages
    gc.enable()
    watchdog.supervise(channel, lambda progress: work(plan, exercise, progress, sealing), plan.get("memory_bytes"))


def main() -> NoReturn:
    plan = json.loads(os.environ.pop("GRADUS_PLAN"))
    channel = link.Link(os.open(os.environ.pop("GRADUS_CHANNEL"), os.O_WRONLY | os.O_APPEND), link.new_nonce())
    channel.send("open", arguments=sys.argv[1:])
    try:
        run(plan, channel)
    except Exception:
        channel.send("fault", output=traceback.format_exc())
        os._exit(1)
    os._exit(0)
