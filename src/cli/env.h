/* The environment that `gradus grade` uses. */
#pragma once
#include "cli/grade_flags.h"
#include "environment/environment.h"

/* Sets `*found`, which stays NULL when grading is on the system, and prints its warnings. */
bool gr_cli_find_environment(const GrGradeFlags *flags, const GrAssignment *assignment,
                             const GrCancel *cancel, GrEnvironment **found, GError **error);
