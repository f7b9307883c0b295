/* What an assignment declares must be installed. `gradus env build` installs it in this order: Go,
 * apt packages, pip requirements, Go modules, scripts. */
#pragma once
#include "base/tree.h"

/* All zeros declares nothing; each field may be NULL or empty. */
typedef struct {
    char *go_version;           /* the oldest that will do, such as "1.22" or "1.22.3" */
    bool go_version_is_default; /* the format's, so the teacher declared nothing */
    GStrv apt;                  /* package names */
    GStrv pip;        /* specifiers such as "numpy>=1.24", or paths of wheels in `files` */
    GStrv pip_files;  /* paths of requirement files in `files` */
    GStrv go_modules; /* as in "example.com/m@v1.2.3" */
    char *go_mod;     /* the path in `files` of a go.mod whose requirements are fetched */
    /* Paths in `files`. Each runs as root, by its #! line or else with bash. */
    GStrv scripts;

    /* The teacher's files. Give all that an installer may read: only those that it does read decide
     * whether a built environment still fits. */
    GrTree *files;
    /* Where they lie meanwhile, such as /autograder/source; NULL when it does not matter. What
     * scripts add beneath the assignment's `workspace_alias` is later part of the workspace. */
    char *folder;
    char *script_folder; /* where scripts start; NULL for `folder` */
} GrNeeds;

bool gr_needs_any(const GrNeeds *needs);
void gr_needs_clear(GrNeeds *needs);
