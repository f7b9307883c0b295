/* Starts a phase's companion. */
#pragma once
#include "engine/prepare.h"

/* Returns its sandbox, with the server running. `spec` is that of the steps' sandbox, and is
 * changed so that it joins this one. */
GrSandbox *gr_companion_start(const GrCompanion *companion, GrSandboxHost *host,
                              const GrPrepared *prepared, double patience, GrSandboxSpec *spec,
                              GError **error);
