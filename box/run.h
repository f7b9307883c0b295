/* Running one command: feeding its input, collecting its output, and seeing it end. */
#pragma once
#include "cgroup.h"
#include "store.h"
#include "users.h"

typedef struct {
    GrStore store;
    GrCgroup cgroup;
    GrUsers users;
    GrRunAs run_as;
    char workspace[PATH_MAX]; /* the commands' working directory */
    int channel;              /* the reading end of the private channel */
    int children;             /* a signalfd for SIGCHLD */
    int oom_score;            /* /proc/self/oom_score_adj */
} GrBox;

void gr_run(GrBox *box, GrWire *request, GrWire *reply);
