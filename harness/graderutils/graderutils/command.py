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
        validation    tasks, each with `type`, `file` and `break_on_fail` at least
        iotester      true does what `--use-iotester` does
        sealed        true when the submission is in another sandbox

Records: a JSON object a line, with `event` and the `nonce` of the first. Skip lines without that nonce.
    open        arguments: the command's
    validation  task (index), failure: what the hook returned; or null and a PROBLEM if it raised or died.
                Only for a task that failed. No group runs after one.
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
    fault       output. The harness itself failed before any submitted code ran: not graded.
    completion  canary_passed. The last record. If that is true, a test that must fail passed: trust no pass.

PROBLEM stands for these fields:
    output      the traceback without the framework's frames, or a sentence
    exception   the class's name, or "" if there was none
    cause       exception, timeout, memory, crash, exit, tampering, skip or not-run
    missing     only after a ModuleNotFoundError: {module: top-level name, importer: teacher, student or library,
                expected: whether the exercise shows that a submitted file has this name}

Hooks, imported only when the plan needs them. All run in each worker, so again after one died.
    graderutils.remote.connect(plan)           if `sealed`; first
    graderutils.iotester.set_up()              if `iotester`; in the watchdog, so only once
    graderutils.validation.run_task(task)      returns None for a pass, else anything JSON-able; has 60 seconds
    gradus_unittest.timers.Limit(seconds)      a limit that displaces the test's; see also timers.excuse
    gradus_unittest.link.send(event, **fields) a record of one's own
    gradus_unittest.problems.describe(error)   a PROBLEM
    test.iotester_data                         is copied to the record, like test.user_data
"""
