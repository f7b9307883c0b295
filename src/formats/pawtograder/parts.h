/* `gradedParts`, as the model's parts, units and gates. */
#pragma once
#include "formats/pawtograder/stages.h"

bool gr_overlay_read_parts(GrAssignment *assignment, const GrNode *list, const GrPlan *plan,
                           GError **error);
