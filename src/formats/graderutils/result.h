/* What the harness's step reported, as a result. */
#pragma once
#include "model/step.h"

/* A GrCaseReader that sets `outcome->reported`. The step's data is as in launch.h. */
bool gr_graderutils_read_run(const GrStep *step, const GrObservation *observation,
                             GrOutcome *outcome, GError **error);
