#include "runners/variants.h"

#include "base/error.h"
#include "base/list.h"
#include "runners/slice.h"

/* Shorter lines, such as "return 0;", give nothing away. */
enum {
    MIN_SECRET_BYTES = 12,
    MAX_SOURCE_BYTES = 256 * 1024
};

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

static void blank_out(char **text, const char *secret)
{
    if (!*text || !strstr(*text, secret))
        return;
    GString *blanked = g_string_new(*text);
    g_string_replace(blanked, secret, "[a line of the teacher's code]", 0);
    g_free(*text);
    *text = g_string_free(blanked, false);
}

static void blank_out_lines(GBytes *source, GrFeedback *feedback)
{
    GrSlice rest = gr_slice_of(source), line = {"", 0};
    while (rest.size > 0) {
        gr_slice_take_line(&rest, &line);
        g_autofree char *secret = g_strstrip(g_strndup(line.data, line.size));
        if (strlen(secret) < MIN_SECRET_BYTES || !g_utf8_validate(secret, -1, NULL))
            continue;
        blank_out(&feedback->summary, secret);
        GR_EACH (GrDetail, detail, feedback->details)
            blank_out(&detail->text, secret);
    }
}

/* Tracebacks and compilers quote the source, which is the answer to the exercise. */
static bool hide_source(const GrVariant *variant, GrFeedback *feedback, GError **error)
{
    g_autoptr(GPtrArray) entries = gr_tree_list(variant->files);
    GR_EACH (const GrEntry, entry, entries) {
        if (entry->kind != GR_ENTRY_FILE || entry->size > MAX_SOURCE_BYTES)
            continue;
        g_autoptr(GBytes) source = gr_entry_read(entry, error);
        if (!source)
            return false;
        blank_out_lines(source, feedback);
    }
    return true;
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
        if (!hide_source(variant, &run->feedback, error))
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
