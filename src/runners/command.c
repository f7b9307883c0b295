/* The runners that go by an exit status and, for a command, by its checks. */
#include "base/list.h"
#include "runners/check.h"
#include "runners/ending.h"
#include "runners/kinds.h"

static bool status_is_right(const GrStep *step, const GrRun *run)
{
    if (step->exit_status == GR_EXIT_ANY)
        return true;
    if (step->exit_status == GR_EXIT_NO_CRASH)
        return gr_run_signal(run) == 0;
    return run->end == GR_END_EXITED && run->code == step->exit_status;
}

static bool judge_checks(const GrJudgeInput *input, bool *all_passed, GrFeedback *feedback,
                         GError **error)
{
    bool ended_well = status_is_right(input->step, input->observation->run);
    *all_passed = true;
    GR_EACH (const GrCheck, check, input->step->checks) {
        /* What a failed run left could break a checker, and turn a plain failure into no grade. */
        bool passed = false;
        if ((ended_well || !check->checker) &&
            !gr_check_judge(input, check, &passed, feedback, error))
            return false;
        *all_passed = *all_passed && passed;
    }
    return true;
}

/* A crash explains a wrong output better than a comparison does, so it leads. */
static void explain_end(const GrStep *step, const GrRun *run, bool checks_passed,
                        GrFeedback *feedback)
{
    if (step->exit_status >= 0 && status_is_right(step, run))
        return;
    g_autofree char *mishap =
        gr_mishap_describe("Your program", run, step->disclosure != GR_DISCLOSE_CAUSE);
    g_autofree char *reason = g_steal_pointer(&feedback->summary);
    if (mishap)
        gr_feedback_say(feedback, "%s", mishap);
    else if (status_is_right(step, run))
        feedback->summary = g_steal_pointer(&reason);
    else
        gr_feedback_say(feedback, "Your program %sended with exit status %d instead of %d.%s%s",
                        checks_passed && step->checks->len > 0 ? "gave the right output, but " : "",
                        run->code, step->exit_status, reason ? " " : "", reason ? reason : "");
}

static bool judge_command(const GrJudgeInput *input, GrOutcome *outcome, GError **error)
{
    const GrRun *run = input->observation->run;
    GrFeedback *feedback = &outcome->feedback;
    if (!gr_run_met_limit(run)) {
        bool checks_passed = false;
        if (!judge_checks(input, &checks_passed, feedback, error))
            return false;
        if (checks_passed && status_is_right(input->step, run)) {
            outcome->status = GR_STATUS_PASS;
            return true;
        }
        explain_end(input->step, run, checks_passed, feedback);
    }
    bool has_diff = false;
    GR_EACH (const GrDetail, detail, feedback->details)
        has_diff = has_diff || g_str_has_suffix(detail->title, "+ your output)");
    if (!has_diff)
        gr_show_stream(feedback, GR_TITLE_STDOUT, run->out);
    gr_show_stream(feedback, GR_TITLE_STDERR, run->err);
    return true;
}

static bool judge_build(const GrJudgeInput *input, GrOutcome *outcome, G_GNUC_UNUSED GError **error)
{
    const GrRun *run = input->observation->run;
    if (gr_run_succeeded(run)) {
        outcome->status = GR_STATUS_PASS;
        return true;
    }
    g_autofree char *words = gr_ending_describe("The build", run, &input->step->limits,
                                                input->step->disclosure != GR_DISCLOSE_CAUSE);
    gr_feedback_say(&outcome->feedback, "%s", words);
    gr_show_log(&outcome->feedback, "Build", run);
    return true;
}

const GrRunner gr_command_runner = {.judge = judge_command};
const GrRunner gr_build_runner = {.judge = judge_build};
