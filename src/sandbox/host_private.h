/* The inside of a GrSandboxHost. Private to this folder. */
#pragma once
#include "base/tree.h"
#include "sandbox/cgroups.h"
#include "sandbox/host.h"

struct GrSandboxHost {
    bool unconfined;
    const GrCancel *cancel;
    int program; /* the supervisor's executable */
    GStrv secrets;
    GPtrArray *system_mounts;
    GrCgroups cgroups;
    GrTree *harness;
};
