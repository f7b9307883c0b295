/* What is kept of a submission's workspaces. What cannot be kept becomes a notice of `result`; only
 * a fault of the sandbox is an error. */
#pragma once
#include "engine/grade.h"
#include "sandbox/sandbox.h"

bool gr_keep_from_phase(const GrPhase *phase, GrSandbox *sandbox, GrResult *result, GError **error);
/* From the last workspace: the assignment's artifacts, and on request the whole of it. */
bool gr_keep(const GrGradeRequest *request, GrSandbox *sandbox, GrResult *result, GError **error);
