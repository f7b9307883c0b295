/* Finding where sandboxes may have cgroups: only ever beneath this process's own. */
#pragma once
#include "box/wire.h"

typedef struct {
    char *parents[GR_WIRE_CGROUP_KINDS]; /* the one for version 2, or all the others, or none */
} GrCgroups;

/* Also removes the cgroups that killed supervisors left there. */
GrCgroups gr_cgroups_find(void);
void gr_cgroups_clear(GrCgroups *cgroups);

void gr_cgroups_put(const GrCgroups *cgroups, GrWire *request);
