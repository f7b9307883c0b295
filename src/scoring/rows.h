/* The rows that units become. */
#pragma once
#include "model/assignment.h"

/* Returns an entry for each unit: its GrRow, or NULL if it reports its own rows or another row
 * stands for its blocked part. The caller takes the rows. Adds to `notices`. */
GPtrArray *gr_rows_make(const GrAssignment *assignment, GHashTable *outcomes, GPtrArray *notices);

/* Whether several units score `step`. Its details then belong to the result, not to each row. */
bool gr_rows_share(const GrAssignment *assignment, const GrStep *step);

GrTrust gr_trust_of(const GrStep *step);
