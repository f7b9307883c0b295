/* Makes a phase's workspace from a submission's files. No sandbox is involved. */
#pragma once
#include "model/assignment.h"

/* Tells `notices` what was left out or differs from the teacher's copy. */
GrTree *gr_workspace_make(const GrRecipe *recipe, const GrTree *submitted, GPtrArray *notices,
                          GError **error);

/* Whether every required file is there. If not, `feedback` says what is missing and what is there
 * instead. */
bool gr_workspace_is_complete(const GrRecipe *recipe, const GrTree *submitted,
                              GrFeedback *feedback);
