/* What the files behind java.h share. */
#pragma once
#include "runners/java.h"

/* The JSON objects among the lines of `text`. */
json_t *gr_java_read_lines(GBytes *text);
/* Those that carry the token on the channel's first line, less that member. */
json_t *gr_java_read_channel(GBytes *report);
/* A member's text, or "". */
const char *gr_java_text(const json_t *record, const char *key);

/* Each is a GrCaseReader. */
bool gr_java_judge_checkstyle(const GrStep *step, const GrObservation *observation,
                              GrOutcome *outcome, GError **error);
bool gr_java_judge_coverage(const GrStep *step, const GrObservation *observation,
                            GrOutcome *outcome, GError **error);
