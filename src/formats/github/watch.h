/* Which files of a template do the testing, so that staff hear when a student changes one. */
#pragma once
#include "model/assignment.h"

/* The files of `template` that look like tests, or that a command of `phase` names and that are
 * not source code for the student to write. */
GrTree *gr_github_watched_files(const GrTree *template, const GrPhase *phase);
