/* Reads what harness/java reports of a run of mutants. The channel's first line is a token, and
 * each later one a JSON object with that token and one of these events:
 *
 *   hello    the mutants are made, and no test has run yet
 *   mutant   `name`, `location`, `description`, PIT's `status`, and the `test` that decided it
 *   unsound  `test` failed without a mutant, so nothing counts
 *   done     all of the `mutants` have run */
#pragma once
#include "model/step.h"

/* A GrCaseReader. The step's data says whether it `mutates_solution`. */
bool gr_java_judge_mutants(const GrStep *step, const GrObservation *observation, GrOutcome *outcome,
                           GError **error);
