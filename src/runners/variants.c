#include "runners/variants.h"

#include "base/error.h"
#include "base/list.h"
#include "runners/secrets.h"

GPtrArray *gr_variants_order(const GrStep *step)
{
    GPtrArray *order = g_ptr_array_new();
    g_ptr_array_add(order, step->variants->pdata[0]);
    GR_EACH (GrVariant, variant, step->variants)
        g_ptr_array_insert(order, g_random_int_range(1, (int)order->len + 1), variant);
    return order;
}

GrTree *gr_variant_files(const GrStep *step, const GrVariant *variant)
{
    GrTree *files = step->files ? gr_tree_copy(step->files) : gr_tree_new();
    gr_tree_overlay(files, NULL, variant->files);
    return files;
}

static const char *name_the_failure(const GrJudgeInput *input, const GrVariant *variant,
                                    bool is_first)
{
    if (!input->observation->run)
        return "could not be built with a correct implementation";
    if (!is_first && variant == input->step->variants->pdata[0])
        return "passed once and failed once on the same correct implementation";
    return gr_run_met_limit(input->observation->run) ? "did not finish on a correct implementation"
                                                     : "fail on a correct implementation";
}

static void forfeit(const char *failure, const GrVariant *variant, const GrOutcome *run,
                    GrOutcome *outcome)
{
    g_ptr_array_set_size(outcome->cases, 0);
    outcome->status = run->status;
    outcome->passed = outcome->total = 0;
    gr_feedback_say(&outcome->feedback, "Your tests %s, so they earn nothing yet. %s", failure,
                    run->feedback.summary ? run->feedback.summary : "");
    gr_feedback_merge(&outcome->feedback, &run->feedback);
    gr_feedback_add(&outcome->feedback, "Implementation", variant->name)->staff_only = true;
}

bool gr_variant_judge(const GrJudgeInput *input, const GrVariant *variant, bool is_first,
                      GrOutcome *outcome, GError **error)
{
    g_autoptr(GrOutcome) run = gr_judge(input, error);
    if (!run)
        return false;
    outcome->time_ms += run->time_ms;
    bool has_passed = run->status == GR_STATUS_PASS;
    if (!variant->is_faulty) {
        if (has_passed)
            return true;
        if (!gr_secrets_blank_out(variant->files, &run->feedback, error))
            return false;
        forfeit(name_the_failure(input, variant, is_first), variant, run, outcome);
        return true;
    }
    if (!input->observation->run)
        return gr_fail(error, GR_ERROR_CONFIG,
                       "test '%s': the faulty implementation %s does not build with tests that "
                       "build with a good one. %s",
                       input->step->name, variant->name, run->feedback.summary);
    gr_outcome_add_case(outcome, variant->name, has_passed ? GR_STATUS_FAIL : GR_STATUS_PASS)
        ->hint = g_strdup(variant->hint);
    gr_outcome_count_cases(outcome);
    return true;
}
