/* Completes an assignment that one of the teacher's programs decides; see GrInquiry. */
#pragma once
#include "model/assignment.h"
#include "sandbox/host.h"

/* Starts no sandbox for an assignment without inquiries. `tool_folders` may be NULL. A program that
 * meets a limit is a GR_ERROR_CONFIG. */
bool gr_inquiries_run(GrAssignment *assignment, const GrSandboxOptions *options, GStrv tool_folders,
                      GError **error);
