#include "namespaces.h"

#include "system.h"

#include <fcntl.h>
#include <grp.h>
#include <net/if.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    STUDENT_ID = 1000,
    /* What root's sandboxes run as on the host: in a gap that Debian and systemd leave unassigned,
     * and low enough to exist in a container. Unlike `nobody`, no service shares it. */
    HOST_ID = 61000,
};

/* Root of a container that has no other ids is an ordinary user of the machine. */
static bool is_root_of_machine(void)
{
    char map[256], *rest;
    return strtol(gr_read_text(AT_FDCWD, "/proc/self/uid_map", map, sizeof map), &rest, 10) == 0 &&
           strtol(rest, NULL, 10) == 0;
}

static void map_ids(pid_t child)
{
    char path[32];
    (void)snprintf(path, sizeof path, "/proc/%d", child);
    GR_AUTO_FD process = gr_must_be_allowed(open(path, O_PATH | O_CLOEXEC), "open /proc");
    if (geteuid() == 0) {
        int result = gr_write_text(process, "uid_map", "%d %d 1", STUDENT_ID, HOST_ID);
        if (result == 0 || is_root_of_machine()) {
            gr_must(
                result,
                "map the unprivileged user id %d, which root needs; run gradus as an ordinary user",
                HOST_ID);
            gr_must_be_allowed(gr_write_text(process, "gid_map", "%d %d 1", STUDENT_ID, HOST_ID),
                               "map a group id");
            return;
        }
    }
    gr_must_be_allowed(gr_write_text(process, "uid_map", "%d %u 1", STUDENT_ID, geteuid()),
                       "map a user id");
    gr_must_be_allowed(gr_write_text(process, "setgroups", "deny"), "map a group id");
    gr_must_be_allowed(gr_write_text(process, "gid_map", "%d %u 1", STUDENT_ID, getegid()),
                       "map a group id");
}

pid_t gr_namespaces_fork(bool shares_network)
{
    int mapped[2];
    gr_must(pipe2(mapped, O_CLOEXEC), "make a pipe");
    long flags = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWIPC | CLONE_NEWUTS |
                 (shares_network ? 0 : CLONE_NEWNET);
    pid_t child =
        gr_must_be_allowed(syscall(SYS_clone, flags | SIGCHLD, 0, 0, 0, 0), "create namespaces");
    char byte = 0;
    if (child > 0) {
        map_ids(child);
        gr_must(write(mapped[1], &byte, 1), "start the sandbox");
    }
    close(mapped[1]);
    if (child == 0 && read(mapped[0], &byte, 1) != 1)
        _exit(1);
    close(mapped[0]);
    return child;
}

void gr_namespaces_become_student(void)
{
    /* Root's groups must go. An ordinary user may not drop theirs, and gains nothing by them. */
    char allowed[16];
    if (*gr_read_text(AT_FDCWD, "/proc/self/setgroups", allowed, sizeof allowed) != 'd')
        gr_must_be_allowed(setgroups(0, NULL), "drop groups");
    gr_must_be_allowed(setresgid(STUDENT_ID, STUDENT_ID, STUDENT_ID), "change group");
    gr_must_be_allowed(setresuid(STUDENT_ID, STUDENT_ID, STUDENT_ID), "change user");
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_DUMPABLE, 0);
    for (int capability = 0; prctl(PR_CAPBSET_DROP, capability) == 0;)
        capability++;
    setsid();
}

void gr_namespaces_furnish(bool shares_network)
{
    /* Some containers filter this call, and a sandbox works under the host's name too. */
    (void)!sethostname("gradus", strlen("gradus"));
    if (shares_network)
        return;
    GR_AUTO_FD fd = gr_must(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0), "make a socket");
    struct ifreq loopback = {.ifr_name = "lo", .ifr_flags = IFF_UP | IFF_RUNNING};
    gr_must_be_allowed(ioctl(fd, SIOCSIFFLAGS, &loopback), "bring up the loopback interface");
    /* Otherwise one test's closed connections would keep the next from binding the same port. */
    gr_write_text(AT_FDCWD, "/proc/sys/net/ipv4/tcp_max_tw_buckets", "0");
}
