/* `build.artifacts`, and the pages of the coverage report. */
#pragma once
#include "formats/pawtograder/stages.h"

/* Has the phases keep them. Returns an object from each artifact's file name to its entry in the
 * feedback JSON. */
json_t *gr_overlay_read_artifacts(const GrOverlay *overlay, const GrPreset *preset,
                                  const GrPlan *plan, GError **error);
