#include "run_as.h"

#include "store.h"
#include "system.h"

#include <linux/capability.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

void gr_run_as_admit(GrRunAs user)
{
    if (!user.uid)
        return;
    gr_run_as_begin(user);
    gr_run_as_end(user);
    for (size_t i = 0; i < GR_AREA_COUNT; i++) {
        char path[64];
        (void)snprintf(path, sizeof path, "root%s", gr_area_paths[i]);
        gr_must(chown(path, user.uid, user.gid), "hand over %s", path);
    }
    gr_must(chmod(".", 0711), "open the way to the workspace");
}

void gr_run_as_begin(GrRunAs user)
{
    if (!user.uid)
        return;
    gr_must(setegid(user.gid) < 0 ? -1 : seteuid(user.uid),
            "become user %u, so there is no second user to run students' code as", user.uid);
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct capabilities[2] = {0};
    gr_must(syscall(SYS_capget, &header, capabilities), "read capabilities");
    capabilities[0].effective = 1U << CAP_DAC_OVERRIDE;
    gr_must(syscall(SYS_capset, &header, capabilities), "keep the right to open any file");
}

void gr_run_as_end(GrRunAs user)
{
    if (user.uid)
        gr_must(seteuid(0) < 0 ? -1 : setegid(getgid()), "become root again");
}

bool gr_run_as_drop(GrRunAs user)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct none[2] = {0};
    return !user.uid ||
           (syscall(SYS_setgroups, 0, NULL) == 0 &&
            syscall(SYS_setresgid, user.gid, user.gid, user.gid) == 0 &&
            syscall(SYS_setresuid, user.uid, user.uid, user.uid) == 0 &&
            syscall(SYS_capset, &header, none) == 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
}
