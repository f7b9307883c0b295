/* `grader: overlay`: the student's files are laid over the staff's, and a preset builds them. */
#pragma once
#include "formats/pawtograder/preset.h"

bool gr_overlay_read(GrAssignment *assignment, const GrNode *root, GrTree *repository,
                     GError **error);
