/* What is kept of a submission's last workspace: artifacts, and on request the whole of it. */
#pragma once
#include "engine/grade.h"
#include "sandbox/sandbox.h"

/* What cannot be kept becomes a notice of `result`; only a fault of the sandbox is an error. */
bool gr_keep(const GrGradeRequest *request, GrSandbox *sandbox, GrResult *result, GError **error);
