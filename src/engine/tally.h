/* Folds the outcomes of a step's repeats into one, keeping the evidence of a single run. */
#pragma once
#include "model/outcome.h"

/* Starts as zeros, but for `planned`. */
typedef struct {
    guint planned, done, passed;
    gint64 time_ms;
    GrOutcome *kept; /* of the first failure, or else of the first run */
    guint kept_number;
} GrTally;

void gr_tally_clear(GrTally *tally);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GrTally, gr_tally_clear)

void gr_tally_add(GrTally *tally, GrOutcome *take_outcome);
/* Needs one outcome or more. Planned runs that were not done count as failed. */
GrOutcome *gr_tally_finish(GrTally *tally);
