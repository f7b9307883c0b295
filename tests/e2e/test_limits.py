"""Each limit has its own verdict, and the next test runs normally. Every program here is bounded."""

import json
import os
import subprocess

import pytest
from sandboxes import assert_pass, python

NORMAL = {"run": "head -c 100000 /dev/zero > after && (echo ok) | cat", "expect": "ok"}
HOLD = "import time; time.sleep(20)"
SPIN = "import time\nwhile time.process_time() < 20: pass"

BREACHES = {
    "time": ({"time": "300ms"}, HOLD, "ran too long"),
    "cpu": ({"cpu": "300ms"}, SPIN, "CPU time limit"),
    "cpu of a detached child": (
        {"cpu": "300ms"}, f"import os\nif os.fork(): {HOLD}\nos.setsid()\nif os.fork(): os._exit(0)\n{SPIN}",
        "CPU time limit"),
    "cpu of children that nobody waits for": (
        {"cpu": "500ms"},
        "import os, signal, time\nsignal.signal(signal.SIGCHLD, signal.SIG_IGN)\nfor _ in range(60):\n"
        "    if not os.fork():\n        while time.process_time() < 0.1: pass\n        os._exit(0)\n"
        "    time.sleep(0.15)", "CPU time limit"),
    "memory": ({"memory": "64M"}, f"x = b'x' * (400 << 20); {HOLD}", "memory limit of 64 MiB"),
    "memory for a moment": ({"memory": "32M"}, "import os; x = b'x' * (34 << 20); os._exit(0)", "memory limit"),
    "memory of several processes": (
        {"memory": "100M"}, f"import os; os.fork(); os.fork(); x = b'x' * (40 << 20); {HOLD}", "memory limit"),
    "memory in a memfd": (
        {"memory": "64M"},
        f"import os\nfd = os.memfd_create('x')\nfor _ in range(150): os.write(fd, bytes(1 << 20))\n{HOLD}",
        "memory limit"),
    "memory after the main thread left": (
        {"memory": "64M"},
        "import ctypes, threading, time\ndef grow():\n    time.sleep(0.2); x = b'x' * (150 << 20); time.sleep(20)\n"
        "threading.Thread(target=grow).start()\nctypes.CDLL(None).syscall(60, 0)", "memory limit"),
    "processes": (
        {"processes": 20}, f"import os\ntry:\n    for _ in range(6): os.fork()\nexcept OSError: pass\n{HOLD}",
        "process limit of 20"),
    "threads": (
        {"processes": 20},
        "import threading, time\nfor _ in range(60): threading.Thread(target=time.sleep, args=[20]).start()",
        "process limit of 20"),
    "disk": ({"disk": "4M"}, "open('big', 'wb').write(bytes(9 << 20))", "disk limit of 4 MiB"),
    "disk outside the workspace": (
        {"disk": "4M"}, "for d in '/tmp', '/var/tmp', '/dev/shm': open(d + '/x', 'wb').write(bytes(2 << 20))",
        "disk limit"),
    "files": ({"files": 50}, "for n in range(500): open(str(n), 'w')", "file limit of 50"),
    "output": ({"output": "64K"}, "print('x' * 70000)", "output limit of 64 KiB"),
    "stderr": ({"output": "64K"}, "import sys; sys.stderr.write('x' * 70000)", "output limit"),
}


@pytest.mark.parametrize("name", BREACHES)
def test_a_limit_has_its_own_verdict_and_spares_the_next_test(box, name):
    limits, code, words = BREACHES[name]
    breach, following = box.tests([python(code, limits=limits), NORMAL])
    assert breach["score"] == 0 and words in breach["summary"]
    assert_pass([following])


@pytest.mark.parametrize("limit, command", [
    ("disk=4M", "head -c 9M /dev/zero > big"),
    ("disk=4M", "head -c 9M /dev/zero >> old"),
    ("files=50", "mkdir d; cd d; seq 500 | xargs touch"),
])
def test_a_full_shared_checkout_is_made_usable_again(box, limit, command):
    rows = box.shared([{"run": "echo > old; echo > kept"}, {"run": command}, {"run": "cat kept && date > new"}],
                      None, "--limit", limit)
    assert [row["status"] for row in rows] == ["pass", "fail", "pass"]


def test_shared_memory_counts_and_is_not_charged_to_the_next_test(box):
    fill = ("import ctypes, time\nlibc = ctypes.CDLL(None); libc.shmat.restype = ctypes.c_void_p\n"
            "for _ in range(20):\n    at = libc.shmat(libc.shmget(0, 8 << 20, 0o600), None, 0)\n"
            "    ctypes.memset(at, 1, 8 << 20); libc.shmdt(ctypes.c_void_p(at))\ntime.sleep(20)")
    rows = box.shared([{"run": "python3 m.py"}, {"run": "sleep 0.2"}], {"m.py": fill}, "--limit", "memory=64M")
    assert "memory limit" in rows[0]["summary"] and rows[1]["status"] == "pass"


def test_the_defaults_are_in_force(box):
    rows = box.tests([
        python(f"import os\nfor _ in range(600): os.posix_spawn('/bin/sleep', ['sleep', '20'], {{}})\n{HOLD}"),
        {"run": "head -c 17M /dev/zero"},
        python("import os\nfor n in range(100100): os.mknod(str(n))", limits={"time": "60s"}),
        python("import os; s = os.statvfs('.'); print(s.f_bavail * s.f_frsize >> 20)", expect="1024"),
    ])
    assert ["limit of 512" in rows[0]["summary"], "16 MiB" in rows[1]["summary"], "100000" in rows[2]["summary"],
            rows[3]["status"] == "pass"] == [True] * 4, rows


def test_use_up_to_a_limit_is_allowed(box):
    assert_pass(box.tests([
        {"run": "head -c 65536 /dev/zero", "limits": {"output": "64K"}},
        {"run": "head -c 4M /dev/zero > f", "limits": {"disk": "4M"}},
        {"run": "seq 50 | xargs touch", "limits": {"files": 50}},
        {"run": "sleep 0.2 & sleep 0.2 & sleep 0.2 & wait", "limits": {"processes": 4}},
        # Files, pages shared after a fork, and address space that is only reserved are no memory.
        {"run": "head -c 400M /dev/zero > f; sleep 0.1", "limits": {"memory": "32M", "time": "60s"}},
        python("import os, time; x = b'x' * (40 << 20); os.fork(); os.fork(); time.sleep(0.2)",
               limits={"memory": "100M"}),
        python("import mmap, time; m = mmap.mmap(-1, 1 << 30); time.sleep(0.1)", limits={"memory": "64M"}),
        {"run": "head -c 15M /dev/zero"},
        {"run": "/bin/true", "limits": {"memory": "8M"}},
    ]))


def test_heavy_runtimes_start_under_the_defaults(box):
    files = {
        "m.c": '#include <stdio.h>\nint main(void) { puts("hi"); }\n',
        "M.java": 'class M { public static void main(String[] a) { System.out.println("hi"); } }\n',
        "go/m.go": 'package main\nimport "os"\nfunc main() { os.Stdout.WriteString("hi\\n") }\n',
    }
    commands = ["go run go/m.go", "java M.java", "node -p '\"hi\"'", "gcc -o m m.c && valgrind -q ./m",
                "gcc -fsanitize=address,undefined -o m m.c && ./m"]
    assert_pass(box.tests([{"run": command, "expect": "hi"} for command in commands], files, limits={"time": "2m"}))


def test_the_result_says_how_limits_were_held(box):
    result = box.grade({"gradus.yaml": "tests: [{run: cat /proc/self/cgroup, expect: x}]"}, {"a": ""})
    in_cgroup = "gradus-box-" in result["tests"][0]["output"]
    assert result["limits_by"] == ("cgroup" if in_cgroup else "polling")
    assert not (in_cgroup and box.flags)


def test_limits_hold_for_each_sandbox_by_itself(box):
    crowd = "import os, time\nfor _ in range(4): os.fork()\nx = b'x' * (2 << 20); time.sleep(1)"
    box.write("lab", {"gradus.yaml": json.dumps(
        {"tests": [{"run": "python3 m.py"}], "limits": {"processes": 20, "memory": "100M", "time": "30s"}})})
    box.write("class", {f"s{n}/m.py": crowd.replace("4", "6") if n == 3 else crowd for n in range(6)})
    scores = [result["score"] for result in box.results("lab", "--class", "class", "--jobs", 6)]
    assert scores == [1, 1, 1, 0, 1, 1]


@pytest.fixture
def one_core():
    """Pins this test, and what it starts, to one core. Calling it starts busy loops there."""
    before, loops = os.sched_getaffinity(0), []
    os.sched_setaffinity(0, {min(before)})
    yield lambda count: loops.extend(
        subprocess.Popen(["timeout", "120", "sh", "-c", "while :; do :; done"], start_new_session=True)
        for _ in range(count))
    for loop in loops:
        loop.terminate()
        loop.wait()
    os.sched_setaffinity(0, before)


def use_cpu(seconds):
    return f"import time\nwhile time.process_time() < {seconds}: pass"


def test_a_correct_program_is_not_failed_by_a_busy_machine(gradus, one_core):
    one_core(2)
    config = json.dumps({"tests": [python(use_cpu(0.5), setup="mkdir once", limits={"time": "1s"})]})
    assert gradus.grade({"gradus.yaml": config}, {"a": ""})["score"] == 1


def test_work_that_stays_starved_is_not_graded(gradus, one_core):
    one_core(16)
    config = json.dumps({"tests": [python(use_cpu(0.3), limits={"time": "400ms"})]})
    result = gradus.grade({"gradus.yaml": config}, {"a": ""}, status=3)
    assert (result["status"], result["tests"]) == ("error", []) and "too busy" in result["error"]


@pytest.mark.parametrize("code", [HOLD, f"import os\nfor _ in range(3): os.fork()\n{use_cpu(0.4)}"])
def test_sleep_and_load_of_its_own_making_are_never_excused(gradus, one_core, code):
    config = json.dumps({"tests": [python(code, limits={"time": "1s"})]})
    assert gradus.grade({"gradus.yaml": config}, {"a": ""})["tests"][0]["status"] == "timeout"
