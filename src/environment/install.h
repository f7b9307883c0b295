/* Running an assignment's installers in a sandbox that writes a layer. Private to this folder. */
#pragma once
#include "environment/environment.h"

/* Appends to `used` the teacher's files that were read, as environment/key.h takes them, and writes
 * what was added to the workspace beside the layer's root. If it appends to `replaced` (see
 * gr_seed_system), it has failed, and is worth trying again with those files. */
bool gr_install(const GrBuildRequest *request, const GrLayer *layer, json_t *used,
                GString *replaced, GError **error);
