/* Grading on the system, when an assignment declares an environment and none is built. */
#pragma once
#include "cli/grade_flags.h"
#include "model/assignment.h"
#include "report/shortage.h"
#include "sandbox/host.h"

/* The shell command that builds the environment which grading with `flags` looks for. */
char *gr_unbuilt_command(const GrGradeFlags *flags);

/* Fills in `shortage`, which starts zeroed, and warns once. It never stops grading. An
 * assignment that asks only for a Go that is installed needs no environment. */
void gr_unbuilt_survey(GrShortage *shortage, const GrGradeFlags *flags,
                       const GrAssignment *assignment, GrSandboxHost *host);
