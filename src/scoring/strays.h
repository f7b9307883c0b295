/* Failed cases that no unit selects. A test runner reports a file that does not load as one. */
#pragma once
#include "model/assignment.h"

/* Adds them to `feedback` if a unit of the step lacks tests, since they are the likely cause. */
void gr_strays_explain(const GrAssignment *assignment, const GrStep *step, const GrOutcome *outcome,
                       GrFeedback *feedback);
