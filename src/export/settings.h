/* What the scripts in assets/export/gradescope need to know about one assignment. */
#pragma once
#include "model/assignment.h"

/* Assignments to variables, for Bash to source. */
char *gr_export_settings(const GrAssignment *assignment);
