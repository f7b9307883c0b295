/* Judging one GrCheck, and showing why it failed. */
#pragma once
#include "runners/runner.h"

/* Sets `*passed`. On a failure it adds the evidence to `feedback`, and the reason unless there is
 * a summary already. Both respect the step's disclosure. */
bool gr_check_judge(const GrJudgeInput *input, const GrCheck *check, bool *passed,
                    GrFeedback *feedback, GError **error);
