/* What the files behind java.h share. */
#pragma once
#include "runners/java.h"
#include "runners/records.h"

/* The records that carry the token on the channel's first line, less that member. */
json_t *gr_java_read_channel(GBytes *report);

/* For a step that compiles first, and got no further. */
void gr_java_explain_build(const GrStep *step, const GrRun *run, GrOutcome *outcome);

/* Each is a GrCaseReader. */
bool gr_java_judge_checkstyle(const GrStep *step, const GrObservation *observation,
                              GrOutcome *outcome, GError **error);
bool gr_java_judge_coverage(const GrStep *step, const GrObservation *observation,
                            GrOutcome *outcome, GError **error);
