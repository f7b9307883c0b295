/* The GrCaseReader of each step that runs a teacher's own tool. Reports are the step's captures. */
#pragma once
#include "model/step.h"

/* When the command of either fails, the submission is not graded. */
bool gr_script_read_setup(const GrStep *step, const GrObservation *observation, GrOutcome *outcome,
                          GError **error);
bool gr_script_read_lint(const GrStep *step, const GrObservation *observation, GrOutcome *outcome,
                         GError **error);

/* When the command of these fails, or a report cannot be read, there are no results. */
bool gr_script_read_tests(const GrStep *step, const GrObservation *observation, GrOutcome *outcome,
                          GError **error);
bool gr_script_read_mutants(const GrStep *step, const GrObservation *observation,
                            GrOutcome *outcome, GError **error);
bool gr_script_read_coverage(const GrStep *step, const GrObservation *observation,
                             GrOutcome *outcome, GError **error);
/* The same two jobs, from PIT's XML and JaCoCo's CSV. */
bool gr_script_read_pit(const GrStep *step, const GrObservation *observation, GrOutcome *outcome,
                        GError **error);
bool gr_script_read_jacoco(const GrStep *step, const GrObservation *observation, GrOutcome *outcome,
                           GError **error);
