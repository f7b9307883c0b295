/* What the overlay grader says beyond its units: the lint report, how the student's own tests did,
 * and the entries that score 0 of 0. */
#pragma once
#include "formats/pawtograder/stages.h"

/* Sets the assignment's `finish_result`. `artifacts` is from gr_overlay_read_artifacts. */
void gr_overlay_set_closing(const GrOverlay *overlay, const GrPlan *plan, json_t *artifacts);
