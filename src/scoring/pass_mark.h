/* The verdict of an assignment that sets a pass mark. */
#pragma once
#include "model/assignment.h"

/* Adds a notice that the final score meets the mark or is below it. There is none without a mark,
 * or when the maximum is 0. */
void gr_pass_mark_note(const GrAssignment *assignment, GrResult *result);
