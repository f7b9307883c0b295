/* The kinds of step. A runner says what its command needs, and judges what was observed. */
#pragma once
#include "model/assignment.h"
#include "sandbox/sandbox.h"

typedef struct {
    const GrAssignment *assignment;
    const GrSubmission *submission;
    const GrStep *step;
    const GrObservation *observation; /* its `run` is never NULL */
    GrSandboxHost *host;              /* for a checker's own sandbox */
} GrJudgeInput;

typedef struct {
    const char *const *environment; /* NULL, or NAME=value for the step's setup and command */
    /* Fills in `outcome`, which starts as a failure without feedback. It is also called for a run
     * that met a limit; the summary and status then already say so. False means that the
     * submission cannot be graded, never that the student's work is wrong. */
    bool (*judge)(const GrJudgeInput *input, GrOutcome *outcome, GError **error);
} GrRunner;

const GrRunner *gr_runner_for(const GrStep *step);

/* Judges a step's observation, whose `run` may be NULL: failed setups, limits and the step's
 * disclosure are handled here, the rest by its runner. */
GrOutcome *gr_judge(const GrJudgeInput *input, GError **error);
