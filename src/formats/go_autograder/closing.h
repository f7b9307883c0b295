/* What go-autograder says about a submission whose tests were run. */
#pragma once
#include "model/assignment.h"

/* A GrResultFinisher. `format_data` holds "score_message", "visibility", and the rate limit's
 * "count" and "minutes". */
void gr_go_autograder_finish(const GrAssignment *assignment, const GrSubmission *submission,
                             GHashTable *outcomes, GrResult *result);
