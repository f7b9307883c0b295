/* Runs an assignment's prepare stage, or finds what an earlier run of it left. */
#pragma once
#include "model/assignment.h"
#include "sandbox/sandbox.h"

#include "base/scratch.h"

typedef struct {
    char *folder;   /* for GrSandboxSpec.cache; NULL when there is no such stage, or it failed */
    char *problem;  /* NULL, or what the machine lacks */
    GStrv warnings; /* NULL, or lines for the teacher */
    GrScratch *scratch; /* holds the folder when the user's cache cannot */
} GrPrepared;

void gr_prepared_clear(GrPrepared *prepared);

/* Fills in `prepared`, which starts as zeros. `spec` is that of the assignment's sandboxes. An
 * error is a fault of the machine. */
bool gr_prepare_run(const GrPrepare *prepare, GrSandboxHost *host, GrSandboxSpec spec,
                    GrPrepared *prepared, GError **error);
