/* One group of the feedback JSON: a test earns all of its points or none. */
#pragma once
#include "base/config.h"

typedef struct {
    const json_t *settings, *records;
    const char *ending; /* said of a test that has no record */
    json_t *warnings;   /* an array to add to */
    bool distrusts_passes;
} GrGroupInput;

/* No tests at all, or points that are no whole number, are a GR_ERROR_CONFIG. */
json_t *gr_graderutils_make_group(const GrGroupInput *input, size_t index, GError **error);

/* Sets the points, tests and time of `whole` to the sums over the groups or results in `parts`. */
void gr_graderutils_add_totals(json_t *whole, const json_t *parts);
