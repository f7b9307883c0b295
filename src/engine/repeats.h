/* Folds the outcomes of a step's repeats into one, keeping the evidence of a single run. */
#pragma once
#include "model/outcome.h"

/* Starts as zeros, but for `planned`. */
typedef struct {
    guint planned, done, passed;
    gint64 time_ms;
    GrOutcome *kept; /* of the first failure, or else of the first run */
    guint kept_number;
} GrRepeats;

void gr_repeats_clear(GrRepeats *repeats);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GrRepeats, gr_repeats_clear)

void gr_repeats_add(GrRepeats *repeats, GrOutcome *take_outcome);
/* Needs one outcome or more. Planned runs that were not done count as failed. */
GrOutcome *gr_repeats_finish(GrRepeats *repeats);
