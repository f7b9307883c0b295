#include "model/outcome.h"

void gr_run_free(GrRun *run)
{
    g_bytes_unref(run->out);
    g_bytes_unref(run->err);
    g_bytes_unref(run->report);
    g_free(run);
}

bool gr_run_succeeded(const GrRun *run)
{
    return run->end == GR_END_EXITED && run->code == 0;
}

bool gr_run_met_limit(const GrRun *run)
{
    return run->end != GR_END_EXITED && run->end != GR_END_SIGNALLED;
}

void gr_capture_free(GrCapture *capture)
{
    g_bytes_unref(capture->content);
    g_free(capture->problem);
    g_free(capture);
}

GrObservation *gr_observation_new(void)
{
    GrObservation *observation = g_new0(GrObservation, 1);
    observation->captures =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)gr_capture_free);
    return observation;
}

void gr_observation_free(GrObservation *observation)
{
    g_clear_pointer(&observation->setup, gr_run_free);
    g_clear_pointer(&observation->run, gr_run_free);
    g_hash_table_unref(observation->captures);
    g_free(observation);
}

GrOutcome *gr_outcome_new(GrStatus status)
{
    GrOutcome *outcome = g_new0(GrOutcome, 1);
    outcome->status = status;
    outcome->notices = gr_notices_new();
    gr_feedback_init(&outcome->feedback);
    return outcome;
}

void gr_outcome_free(GrOutcome *outcome)
{
    gr_feedback_clear(&outcome->feedback);
    g_ptr_array_unref(outcome->notices);
    g_clear_pointer(&outcome->reported, gr_result_free);
    g_free(outcome);
}
