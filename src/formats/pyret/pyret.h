/* Pawtograder's `grader: pyret`: a graph of guards and scorers over a Pyret program. */
#pragma once
#include "base/config.h"
#include "model/assignment.h"

/* Fills in `assignment` from the root of pawtograder.yml and the grader repository. */
bool gr_pyret_read(GrAssignment *assignment, const GrNode *root, GrTree *repository,
                   GError **error);
