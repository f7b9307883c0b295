/* Steps whose harness runs numbered jobs with gradus.core.Series, and whose expected results a
 * prepare stage makes from the solution. */
#pragma once
#include "runners/java_private.h"

/* The file at `path`, or NULL with a GR_ERROR_CONFIG that calls it `what`: "the dataset". */
const GrEntry *gr_series_find(const GrTree *tree, const char *path, const char *what,
                              GError **error);

/* Adds a stage that sees the Java part `part`, and is made again when `files` or `fill` change.
 * The part is also the name of a known tool, which the assignment then needs. */
GrPrepare *gr_series_prepare(GrAssignment *assignment, const char *part, GrTree *take_files,
                             const char *fill);

/* Appends a step with room for `count` jobs to take `job_ms` each. `tests` is an array of objects,
 * one for each job, with at least a `name`. It becomes that member of the step's data. */
GrStep *gr_series_add_step(GrPhase *phase, const char *name, const char *command,
                           json_t *take_tests, gint64 job_ms, GrCaseReader read_cases);

/* An object for each of the step's jobs: what it reported, or else `error` and perhaps `timed_out`.
 * NULL means that the submission cannot be graded. */
json_t *gr_series_read(const GrStep *step, const GrRun *run, GError **error);
/* Likewise from the first of the step's `answers`. */
json_t *gr_series_read_answers(const GrStep *step, const GrObservation *observation);

/* Adds the case of job `index`, with `text` as its output unless that is NULL. */
GrCase *gr_series_add_case(const GrStep *step, GrOutcome *outcome, size_t index, GrStatus status,
                           const char *text);
/* Does so for a record that has an `error`, and says whether it had. */
bool gr_series_add_error(const GrStep *step, GrOutcome *outcome, size_t index,
                         const json_t *record);
