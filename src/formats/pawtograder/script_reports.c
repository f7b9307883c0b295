#include "formats/pawtograder/script_reports.h"

#include "base/error.h"
#include "base/text.h"
#include "runners/ending.h"
#include "runners/kinds.h"
#include "runners/reports.h"

typedef bool (*ReadReport)(GBytes *report, GrOutcome *outcome, GError **error);

static bool read_reports(const GrObservation *observation, ReadReport read, GrOutcome *outcome,
                         GError **error)
{
    g_autoptr(GList) paths =
        g_list_sort(g_hash_table_get_keys(observation->captures), (GCompareFunc)g_strcmp0);
    for (const GList *path = paths; path; path = path->next) {
        const GrCapture *file = g_hash_table_lookup(observation->captures, path->data);
        if (!file->content)
            return gr_fail(error, GR_ERROR_INPUT, "%s %s", (char *)path->data, file->problem);
        if (!read(file->content, outcome, error)) {
            g_prefix_error(error, "%s: ", (char *)path->data);
            return false;
        }
    }
    return true;
}

static bool must_succeed(const GrStep *step, const GrRun *run, GError **error)
{
    if (gr_run_succeeded(run))
        return true;
    g_autofree char *words = gr_ending_describe(step->name, run, &step->limits, false);
    g_autofree char *log =
        gr_text_excerpt(g_bytes_get_size(run->err) > 0 ? run->err : run->out, 6, 1000);
    return gr_fail(error, GR_ERROR_CONFIG, "%s %s", words, g_strchomp(log));
}

bool gr_script_read_setup(const GrStep *step, const GrObservation *observation, GrOutcome *outcome,
                          GError **error)
{
    outcome->status = GR_STATUS_PASS;
    return must_succeed(step, observation->run, error);
}

static bool read_findings(GBytes *report, GrOutcome *outcome, GError **error)
{
    return gr_checkstyle_xml_read(report, outcome->annotations, error);
}

bool gr_script_read_lint(const GrStep *step, const GrObservation *observation, GrOutcome *outcome,
                         GError **error)
{
    if (!must_succeed(step, observation->run, error) ||
        !read_reports(observation, read_findings, outcome, error))
        return false;
    guint count = outcome->annotations->len;
    if (count == 0)
        outcome->status = GR_STATUS_PASS;
    else
        gr_feedback_say(&outcome->feedback, "The linter found %u problem%s.", count,
                        gr_text_plural(count));
    return true;
}

static bool has_succeeded(const GrStep *step, const GrRun *run, GrOutcome *outcome)
{
    if (gr_run_succeeded(run))
        return true;
    g_autofree char *words = gr_ending_describe(step->name, run, &step->limits, false);
    gr_feedback_say(&outcome->feedback, "%s", words);
    gr_show_log(&outcome->feedback, "Run", run);
    outcome->status = GR_STATUS_ERROR;
    return false;
}

static void read_cases(const GrStep *step, const GrObservation *observation, ReadReport read,
                       GrOutcome *outcome)
{
    if (!has_succeeded(step, observation->run, outcome))
        return;
    g_autoptr(GError) cause = NULL;
    if (read_reports(observation, read, outcome, &cause)) {
        gr_outcome_count_cases(outcome);
    } else {
        g_ptr_array_set_size(outcome->cases, 0);
        outcome->status = GR_STATUS_ERROR;
        gr_feedback_say(&outcome->feedback, "%s left a report that cannot be read.", step->name);
        gr_feedback_add(&outcome->feedback, "Cause", cause->message);
    }
    if (outcome->cases->len == 0)
        gr_show_log(&outcome->feedback, "Run", observation->run);
}

static bool read_junit(GBytes *report, GrOutcome *outcome, GError **error)
{
    return gr_junit_xml_read(report, GR_JUNIT_BY_SUITE, outcome, error);
}

bool gr_script_read_tests(const GrStep *step, const GrObservation *observation, GrOutcome *outcome,
                          G_GNUC_UNUSED GError **error)
{
    read_cases(step, observation, read_junit, outcome);
    return true;
}

bool gr_script_read_mutants(const GrStep *step, const GrObservation *observation,
                            GrOutcome *outcome, G_GNUC_UNUSED GError **error)
{
    read_cases(step, observation, gr_mutant_json_read, outcome);
    /* Its output may well name the faults. */
    gr_reserve_for_staff(&outcome->feedback);
    return true;
}

bool gr_script_read_pit(const GrStep *step, const GrObservation *observation, GrOutcome *outcome,
                        G_GNUC_UNUSED GError **error)
{
    read_cases(step, observation, gr_pit_xml_read, outcome);
    gr_reserve_for_staff(&outcome->feedback);
    return true;
}

static bool read_branches(GBytes *report, GrOutcome *outcome, GError **error)
{
    g_autofree char *text = gr_jacoco_csv_summarise(report, error);
    return text && gr_feedback_add(&outcome->feedback, "Branch coverage", text);
}

bool gr_script_read_jacoco(const GrStep *step, const GrObservation *observation, GrOutcome *outcome,
                           G_GNUC_UNUSED GError **error)
{
    if (!has_succeeded(step, observation->run, outcome))
        return true;
    if (read_reports(observation, read_branches, outcome, NULL) && outcome->feedback.details->len)
        outcome->status = GR_STATUS_PASS;
    else
        gr_feedback_say(&outcome->feedback, "Coverage could not be measured.");
    return true;
}

bool gr_script_read_coverage(const GrStep *step, const GrObservation *observation,
                             GrOutcome *outcome, G_GNUC_UNUSED GError **error)
{
    if (has_succeeded(step, observation->run, outcome)) {
        outcome->status = GR_STATUS_PASS;
        gr_show_stream(&outcome->feedback, "Coverage", observation->run->out);
    }
    return true;
}
