/* refuse_calls ALLOWED PROGRAM...: runs PROGRAM under a seccomp filter that refuses namespaces and
 * mounts as Docker's default does, less the calls that ALLOWED names between spaces. */
#define _GNU_SOURCE
#include <errno.h>
#include <sched.h>
#include <seccomp.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *const calls[] = {
    "clone",   "clone3",    "unshare", "setns",    "sethostname", "setdomainname", "mount",
    "umount2", "open_tree", "fsopen",  "fsconfig", "fsmount",     "fspick",        "move_mount",
    "keyctl",  "add_key",   "bpf",     "syslog",   "pivot_root",  "mount_setattr",
};

int main(int argc, char **argv)
{
    if (argc < 3)
        return 125;
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    struct scmp_arg_cmp new_user = SCMP_A0(SCMP_CMP_MASKED_EQ, CLONE_NEWUSER, CLONE_NEWUSER);
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
        char word[32];
        (void)snprintf(word, sizeof word, " %s ", calls[i]);
        int number = strcmp(calls[i], "clone3") == 0 ? ENOSYS : EPERM;
        if (!strstr(argv[1], word) &&
            seccomp_rule_add_array(filter, SCMP_ACT_ERRNO(number),
                                   seccomp_syscall_resolve_name(calls[i]),
                                   strcmp(calls[i], "clone") == 0, &new_user) < 0)
            return 125;
    }
    if (seccomp_load(filter) == 0)
        execv(argv[2], argv + 2);
    return 125;
}
