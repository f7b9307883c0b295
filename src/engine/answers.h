/* Brings what prepare stages made to a step's judge, without its entering the step's sandbox. */
#pragma once
#include "engine/observe.h"

/* Adds the step's `answers` to an observation that has its run, and then runs its `referee`. */
bool gr_answers_consult(const GrSession *session, const GrStep *step, GrObservation *observation,
                        GError **error);
