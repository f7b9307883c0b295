/* Runs one step in a sandbox and records what happened. It judges nothing. */
#pragma once
#include "model/assignment.h"
#include "sandbox/sandbox.h"

/* One phase of one submission, in progress. */
typedef struct {
    const GrAssignment *assignment;
    const GrSubmission *submission;
    const GrPhase *phase;
    const GrTree *workspace; /* as the phase began */
    GrSandbox *sandbox;
    double patience;      /* for GrCommand */
    int fruitless_probes; /* second runs that did not show a wish for more input */
} GrSession;

GrObservation *gr_observe(GrSession *session, const GrStep *step, GError **error);
