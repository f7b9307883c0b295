/* A teacher's script that lets grading go on, or ends it with a result of its own. */
#include "runners/ending.h"
#include "runners/kinds.h"

static bool judge_gate(const GrJudgeInput *input, GrOutcome *outcome, G_GNUC_UNUSED GError **error)
{
    const GrRun *run = input->observation->run;
    g_autoptr(GError) problem = NULL;
    if (!gr_run_met_limit(run))
        outcome->reported = input->step->read_report(input->assignment, input->submission,
                                                     input->observation, &problem);
    if (outcome->reported)
        return true;
    if (!problem && !gr_run_met_limit(run)) {
        outcome->status = GR_STATUS_PASS;
        return true;
    }
    outcome->reported = gr_result_new(input->assignment->name, input->submission->name);
    outcome->reported->error =
        problem ? g_utf8_make_valid(problem->message, -1)
                : gr_ending_describe("The grading script", run, &input->step->limits, false);
    return true;
}

const GrRunner gr_gate_runner = {.judge = judge_gate};
