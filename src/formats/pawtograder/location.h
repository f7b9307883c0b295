/* The entries of a mutation unit's `locations`. */
#pragma once
#include "model/outcome.h"

/* A GrCaseMatcher. */
bool gr_location_matches(const char *entry, const GrCase *mutant);
