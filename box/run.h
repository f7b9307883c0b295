/* Running one command: feeding its input, collecting its output, and seeing it end. */
#pragma once
#include "cgroup.h"
#include "store.h"

typedef struct {
    GrStore store;
    GrCgroup cgroup;
    int channel;   /* the reading end of the private channel */
    int children;  /* a signalfd for SIGCHLD */
    int oom_score; /* /proc/self/oom_score_adj */
} GrBox;

void gr_run(GrBox *box, GrWire *request, GrWire *reply);
