/* The feedback JSON, and with it the points, from the harness's records. harness/graderutils/
 * graderutils/command.py describes those. */
#pragma once
#include "base/config.h"
#include "model/feedback.h"

/* Starts the warning that stands in place of all results. */
#define GR_GRADERUTILS_NO_TESTS "No test counts"

/* The records in `report` that have the first one's nonce. */
json_t *gr_graderutils_parse_records(GBytes *report);
/* The first record of that event, or NULL. */
const json_t *gr_graderutils_find_record(const json_t *records, const char *event);

/* Returns the JSON that graderutils.h describes. A result that overran also has `timedOut`.
 * `settings` are as in config.h. `ending` says why the records stop, should they be incomplete.
 * NULL means that the submission cannot be graded. */
json_t *gr_graderutils_make_feedback(const json_t *settings, const json_t *records,
                                     const char *ending, GPtrArray *annotations, GError **error);
