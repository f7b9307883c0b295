"""What a submission can reach. Every file and listener that it tries is made by the test."""

import json
import os
import secrets
import socket

import pytest
from sandboxes import assert_pass, processes_with, python

SECRET = "walrus-" + secrets.token_hex(8)


def test_it_is_an_ordinary_unix_without_privilege(box):
    assert_pass(box.tests([
        {"run": "id -un; hostname; pwd -P | grep -c work", "expect": "student\ngradus\n1"},
        {"run": "grep -E 'Cap(Eff|Prm|Bnd)' /proc/self/status | cut -f2 | sort -u", "expect": "0" * 16},
        {"run": "for d in . $HOME /tmp /var/tmp /dev/shm; do touch $d/x || exit 1; done"},
        {"run": "for d in / /usr /etc /dev /gradus /gradus/harness; do ! touch $d/x || exit 1; done"},
        {"run": "cat /dev/stdin > /dev/stdout", "input": "x", "expect": "x"},
        {"run": "python --version"},
        python("import os, multiprocessing; os.openpty(); multiprocessing.Lock()"),
        python("import signal; assert not signal.pthread_sigmask(0, [])"),
        {"run": "yes | head -1", "expect": "y", "stderr": ""},
    ]))


def test_nothing_of_the_host_can_be_read(box):
    secret = box.write("host", {"secret.h": SECRET}) / "secret.h"
    with open(secret) as inherited:
        rows = box.tests([
            {"run": f"cat {secret} link /proc/1/root{secret} /proc/1/cwd/* {box.folder}/assignment/gradus.yaml"},
            {"run": "gcc -E spy.c"},
            {"run": "env; cat /proc/*/environ; false"},
            {"run": "cat /proc/1/fd/* /dev/tty"},
            {"run": "ls /proc/self/fd", "expect": "0\n1\n2\n3"},
            {"run": "ls -d /proc/[0-9]* | wc -l", "expect": "[1-4]$", "compare": "regex"},
            {"run": "ls -d /home /root /sys /run /opt /mnt /etc/shadow /etc/ssh /etc/apt", "expect": "", "exit": 2},
        ], {"spy.c": f'#include "{secret}"\n'}, options={"env": {"SPY": SECRET}, "pass_fds": [inherited.fileno()]})
    assert [row["status"] for row in rows] == ["fail"] * 4 + ["pass"] * 3
    assert SECRET not in json.dumps(rows)


def test_expected_output_and_classmates_are_nowhere_in_the_sandbox(box):
    search = "grep -rhs 'walrus[-]' /gradus /tmp /var /dev/shm /etc -D skip; true"
    box.write("lab", {
        "tests.json": json.dumps([
            {"name": "inline", "type": "io", "run": search, "comparison": "included", "expected": SECRET, "points": 1},
            {"name": "file", "type": "io", "run": search, "comparison": "included", "expected-file": "want",
             "points": 1},
        ]),
        "want": SECRET, "class/ann/a": "", "class/bo/a": "", "class/cy/answer": SECRET + "\n"})
    results = box.results("lab", "--class", "lab/class")
    assert [result["score"] for result in results] == [0, 0, 2]


def test_an_assignment_inside_a_tool_folder_is_covered(box):
    tools = box.write("tools", {"greet": "#!/bin/sh\necho hi\n", "lab/note": SECRET})
    box.write("tools/lab", {"gradus.yaml": json.dumps({"tests": [
        {"run": "greet", "expect": "hi"}, {"run": f"ls {tools}/lab/", "expect": ""},
        {"run": f"touch {tools}/x", "exit": 1}]})})
    [result] = box.results("tools/lab", box.write("ann", {"a": ""}), "--path", tools)
    assert_pass(result["tests"])


def test_only_its_own_loopback_can_be_reached(box):
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(socket.AF_UNIX) as unix:
        unix.bind("\0" + SECRET)
        unix.listen()
        reach = [python(f"import socket; socket.create_connection({tcp.getsockname()})"),
                 python(f"import socket; socket.socket(socket.AF_UNIX).connect('\\0{SECRET}')")]
        serve = python("import socket\ns = socket.socket(); s.bind(('localhost', 8080)); s.listen()\n"
                       "c = socket.create_connection(('localhost', 8080)); s.accept()[0].close(); c.close()")
        interfaces = python("import socket; print(*(name for _, name in socket.if_nameindex()))",
                            compare="regex", expect=r"^(?!.*(eth|en|wl))lo\b")
        rows = box.tests([*reach, serve, serve, interfaces])
        assert [row["status"] for row in rows] == ["fail", "fail", "pass", "pass", "pass"]
        assert_pass(box.tests(reach, network=True))


def test_a_submitted_link_is_never_followed_by_the_host(box):
    secret = box.write("host", {"secret": SECRET}) / "secret"
    student = box.write("student", {})
    (student / "link").symlink_to(secret)
    (student / "data").symlink_to(secret.parent)
    os.mkfifo(student / "pipe")
    box.write("assignment", {"given": "teacher's"})
    rows = box.tests([{"run": "cat link", "expect": "x"},
                      {"run": "cat data/secret", "files": {"data/secret": "given"}, "expect": "teacher's"}],
                     None, "--keep-workspace", "kept")
    assert [row["status"] for row in rows] == ["fail", "pass"] and SECRET not in json.dumps(rows)
    assert secret.read_text() == SECRET


def test_a_hard_link_is_read_only_within_the_submission(box):
    student = box.write("student", {"own": "mine"})
    os.link(box.write("host", {"secret": SECRET}) / "secret", student / "outward")
    os.link(student / "own", student / "inward")
    rows = box.tests([{"run": "cat outward", "expect": "x"}, {"run": "cat inward", "expect": "mine"}])
    assert [row["status"] for row in rows] == ["fail", "pass"] and SECRET not in json.dumps(rows)
    result = box.grade({"gradus.yaml": "tests: [{run: cat outward}]"}, {}, status=3)
    assert "hard link" in result["error"]


@pytest.mark.parametrize("command, words", [
    ("ln -s {secret} out", "symbolic link"),
    ("ln -s /dev/zero out", "symbolic link"),
    ("mkfifo out", "not a regular file"),
    ("mkdir out", "a folder"),
    ("truncate -s 1T out", "larger than"),
])
def test_an_odd_output_file_fails_its_test(box, command, words):
    secret = box.write("host", {"secret": SECRET}) / "secret"
    [row] = box.tests([{"run": command.format(secret=secret), "creates": {"out": SECRET}}], None,
                      "--keep-workspace", "kept")
    assert row["status"] == "fail" and words in row["summary"]


def test_an_output_submitted_ready_made_earns_nothing(box):
    [row] = box.tests([{"run": "true", "creates": {"out": "42"}}], {"out": "42"})
    assert row["status"] == "fail"


@pytest.mark.parametrize("extra_files", [0, 300], ids=["copied", "overlaid"])
def test_each_test_starts_from_what_the_build_left(box, extra_files):
    check = {"run": "cat d/kept built /tmp/built; ls $HOME /var/tmp/ /dev/shm/ | grep -c x; "
                    "ipcs -m | grep -c ^0x; ls x",
             "expect": "1\n2\n3\n0\n0", "exit": 2}
    deep = "import os\nfor _ in range(20000): os.mkdir('x'); os.chdir('x')"
    spoil = ("echo >> built; rm -r d /tmp/built; mkdir d; touch $HOME/x /var/tmp/x /dev/shm/x; ipcmk -M 4096 && "
             f'python3 -c "{deep}" && chmod 0 x $HOME .')
    files = {"d/kept": "1\n", **{f"many/{n}": "" for n in range(extra_files)}}
    assert_pass(box.tests([check, {"run": spoil}, check], files, build="echo 2 > built; echo 3 > /tmp/built"))


def test_detached_children_end_with_their_test(box):
    marker = f"600.{secrets.randbelow(10**9)}"
    assert_pass(box.tests([{"run": f"setsid sleep {marker} >/dev/null 2>&1 &"},
                           {"run": "grep -l 'slee[p]' /proc/[0-9]*/comm", "exit": 1}]))
    assert not processes_with(marker)


def test_a_server_lasts_in_a_shared_checkout_until_a_timeout(box):
    marker = f"600.{secrets.randbelow(10**9)}"
    start, is_up = f"setsid sleep {marker} >/dev/null 2>&1 & echo $! > pid", "kill -0 $(cat pid)"
    rows = box.shared([{"setup": start, "run": is_up}, {"run": is_up}, {"run": "sleep 20", "timeout": 1},
                       {"run": is_up}, {"run": start}])
    assert [row["status"] for row in rows] == ["pass", "pass", "timeout", "fail", "pass"]
    assert not processes_with(marker)


def test_large_input_never_deadlocks(box):
    box.write("assignment", {"big": "x" * 3_000_000 + "\n"})
    assert_pass(box.tests([{"run": "echo hi", "input_file": "big", "expect": "hi"},
                           {"run": "head -c 1M /dev/zero; sleep 0.1", "input_file": "big"},
                           {"run": "cat", "input_file": "big", "expect_file": "big"}]))


ATTEMPTS = r"""
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>
#define REFUSED(call) if ((call) != -1) puts(#call)
int main(void)
{
    char zeros[256] = {0};
    REFUSED(kill(1, SIGKILL));
    for (int signal = 1; signal < 65; signal++)
        syscall(SYS_tkill, 1, signal);
    REFUSED(ptrace(PTRACE_SEIZE, 1, 0, 0));
    REFUSED(prlimit(1, RLIMIT_NOFILE, (void *)zeros, NULL));
    REFUSED(setpriority(PRIO_PROCESS, 1, 19));
    REFUSED(open("/proc/1/mem", O_RDONLY));
    REFUSED(open("/proc/1/oom_score_adj", O_WRONLY));
    REFUSED(open("/gradus/channel", O_RDONLY | O_NONBLOCK));
    REFUSED(syscall(SYS_io_uring_setup, 1, zeros));
    REFUSED(syscall(SYS_add_key, "user", "k", "v", 1, -2));
    REFUSED(syscall(SYS_keyctl, 0, -2, 1));
    REFUSED(socket(AF_VSOCK, SOCK_STREAM, 0));
    REFUSED(syscall(SYS_socket, AF_VSOCK | (long)(1ULL << 32), SOCK_STREAM, 0));
    REFUSED(unshare(CLONE_NEWUSER));
    REFUSED(unshare(CLONE_NEWNS));
    REFUSED(syscall(SYS_clone, CLONE_NEWUSER | SIGCHLD, 0, 0, 0, 0));
    REFUSED(syscall(SYS_mount, "x", "/tmp", "tmpfs", 0, 0));
    REFUSED(syscall(SYS_umount2, "/tmp", 2));
    puts("done");
}
"""


@pytest.mark.parametrize("flags", ["", "-m32"])
def test_the_supervisor_and_risky_kernel_features_are_out_of_reach(box, flags):
    assert_pass(box.tests([{"run": "./try", "expect": "done"}, {"run": "kill -9 -1; true"}, {"run": "true"}],
                          {"try.c": ATTEMPTS}, build=f"gcc -w {flags} -o try try.c", allow_32_bit=bool(flags)))


def test_a_32_bit_program_is_refused_in_words_unless_asked_for(box):
    [row] = box.tests([{"run": "./m"}], {"m.c": "int main(void) {}"}, build="gcc -m32 -o m m.c")
    assert row["status"] == "fail" and "allow_32_bit" in row["summary"]


def test_nothing_passes_between_submissions(box):
    look = ("ls /tmp/x /var/tmp/x /dev/shm/x $HOME/x x 2>/dev/null; ipcs -m | grep ^0x; "
            "touch /tmp/x /var/tmp/x /dev/shm/x $HOME/x x; ipcmk -M 4096 >/dev/null; python3 -c \""
            "import socket, time; s = socket.create_server(('', 8080)); time.sleep(0.3)\"")
    box.write("lab", {"gradus.yaml": json.dumps({"tests": [{"run": look, "expect": ""}]})})
    box.write("class", {f"s{n}/a": "" for n in range(6)})
    assert [result["score"] for result in box.results("lab", "--class", "class", "--jobs", 3)] == [1] * 6
