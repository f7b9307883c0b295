/* A second sandbox that serves a phase's steps: a database, or code that must not see the tests.
 * Neither sees the other's processes, or any files but the shared folders. The steps' side follows
 * no symbolic link in those. */
#pragma once
#include "model/step.h"

/* A folder that both sides can write, for Unix sockets. It and the companion's HOME are emptied
 * before each start. */
#define GR_PATH_LINK GR_PATH_ROOT "/link"
/* A Unix stream socket that only the steps have. Connecting ends all of the companion's processes
 * and runs its command again. The answer is then "1" if that succeeded, or else "0". */
#define GR_PATH_RESTART GR_PATH_ROOT "/restart"

typedef struct {
    /* For /bin/sh, before the steps. It starts a server in the background, with its output sent
     * elsewhere, and exits 0 once that listens. If it fails the work is not graded, and its stderr
     * says why; so it must run no submitted code. */
    char *command;
    GStrv environment; /* NULL, or NAME=value */
    /* `time_ms` and `output_bytes` are for the command alone. When another is passed, the running
     * step ends as if it had passed its own, and the companion is started again. */
    GrLimits limits;
    bool restarts_on_request; /* the steps have GR_PATH_RESTART */

    /* Both work in the phase's workspace. Its steps then cannot be independent. */
    bool shares_workspace;
    GrTree *workspace; /* NULL, or its own when it shares none */
    /* NULL, or static: those of the assignment's `writable_folders` that it has too. What is shared
     * counts against the companion's disk limit. */
    const char *const *shared_folders;
    GrTree *exposed;     /* NULL, or what it has in place of the assignment's */
    GPtrArray *prepared; /* char *, owned: paths as in gr_phase_show_prepared */
} GrCompanion;

/* With the default limits. */
GrCompanion *gr_companion_new(const char *command);
void gr_companion_free(GrCompanion *companion);
