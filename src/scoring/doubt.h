/* What becomes of a score when intake would not choose between a student's files. */
#pragma once
#include "scoring/score.h"

/* Takes `result`. Where the doubt may have cost everything, returns "not graded" in its place. */
GrResult *gr_doubt_settle(const GrAssignment *assignment, const GrSubmission *submission,
                          GrResult *result);
