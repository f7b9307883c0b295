/* This very gradus, with all that it needs to start on a Linux system with other libraries. */
#pragma once
#include "base/tree.h"

/* Holds runtime/{gradus,loader,lib,locale,zoneinfo} and licences/. Of the time zones it has only
 * `zone`. `warnings` (char *) gets a sentence if no licence notices are found. */
GrTree *gr_runtime_gather(GTimeZone *zone, GPtrArray *warnings, GError **error);
