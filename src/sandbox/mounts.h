/* What of the host a sandbox shows, as a list of data. Private to this folder. */
#pragma once
#include "box/wire.h"
#include "sandbox/sandbox.h"

/* `secrets` are real paths, NULL-terminated, that get covered wherever they would show. */

/* The part that every sandbox has. The list's items are private. */
GPtrArray *gr_mounts_of_system(const GrLayer *layer, const char *const *secrets);

/* Writes the host's part and what `spec` adds to it. */
void gr_mounts_put(const GrSandboxHost *host, const GrSandboxSpec *spec, GrWire *request);
