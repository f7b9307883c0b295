/* A teacher's script that scores by itself. Its output is a log, which students never see. */
#include "runners/ending.h"
#include "runners/kinds.h"

static bool judge_script(const GrJudgeInput *input, GrOutcome *outcome,
                         G_GNUC_UNUSED GError **error)
{
    const GrRun *run = input->observation->run;
    g_autoptr(GError) problem = NULL;
    if (gr_run_succeeded(run) || input->step->report_decides)
        outcome->reported = input->step->read_report(input->assignment, input->submission,
                                                     input->observation, &problem);
    if (outcome->reported) {
        outcome->status = GR_STATUS_PASS;
    } else if (problem && !gr_run_met_limit(run)) {
        gr_feedback_say(&outcome->feedback, "The grading script gave no valid result: %s",
                        problem->message);
    } else if (run->end == GR_END_EXITED && !gr_run_signal(run)) {
        gr_feedback_say(&outcome->feedback, "The grading script failed with exit status %d.",
                        run->code);
    } else {
        g_autofree char *words =
            gr_ending_describe("The grading script", run, &input->step->limits, false);
        gr_feedback_say(&outcome->feedback, "%s", words);
    }
    gr_show_log(&outcome->feedback, "Script", run);
    const GrCapture *log = input->step->log
                               ? g_hash_table_lookup(input->observation->captures, input->step->log)
                               : NULL;
    if (log && log->content && !outcome->reported)
        gr_show_stream(&outcome->feedback, "Script output", log->content);
    gr_reserve_for_staff(&outcome->feedback);
    return true;
}

const GrRunner gr_script_runner = {.judge = judge_script};
