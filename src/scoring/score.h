/* From outcomes to points. Pure: changed points or dates need no new run. */
#pragma once
#include "model/assignment.h"

/* `outcomes` maps every GrStep of the assignment to its GrOutcome. */
GrResult *gr_score(const GrAssignment *assignment, const GrSubmission *submission,
                   GHashTable *outcomes);

/* The result of a submission that was not graded, for `reason`. */
GrResult *gr_score_ungraded(const GrAssignment *assignment, const GrSubmission *submission,
                            const char *reason);
