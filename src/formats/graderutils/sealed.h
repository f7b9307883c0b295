/* Sealed mode: the submission runs in a companion sandbox, which has neither tests nor model. */
#pragma once
#include "model/assignment.h"

/* `tests` is the step that gr_graderutils_add_launch returned. `scripts` is NULL, or the text of
 * container.cmd and of the files that it names. */
void gr_graderutils_seal(GrAssignment *assignment, GrStep *tests, const char *scripts);
