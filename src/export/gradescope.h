/* Any assignment as an autograder for Gradescope. */
#pragma once
#include "formats/format.h"

/* The files of the zip. `assignment` was read by `request`, and may gain warnings. */
GrTree *gr_export_gradescope(const GrReadRequest *request, GrAssignment *assignment,
                             GError **error);

/* What the teacher has to do with the zip. */
char *gr_export_gradescope_advice(const GrAssignment *assignment);
