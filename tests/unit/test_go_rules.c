/* Decay by pass rate, the doubling late penalty, and Go's patterns. */
#include "runners/go.h"
#include "scoring/score.h"
#include "scoring/view.h"

#define DAY_S ((gint64)24 * 60 * 60)

static const struct score_case {
    const char *path;
    double passed; /* of 100 runs, for 100 points */
    gint64 late_s;
    double score;
} score_cases[] = {
    {"/decay/all", 100, 0, 100},
    {"/decay/95", 95, 0, 70.710678},
    {"/decay/90", 90, 0, 50},
    {"/decay/70", 70, 0, 12.5},
    {"/decay/69", 69, 0, 0},
    {"/late/59-seconds-are-free", 100, 59, 100},
    {"/late/60-seconds-are-day-1", 100, 60, 99},
    {"/late/end-of-day-1", 100, DAY_S + 59, 99},
    {"/late/start-of-day-2", 100, DAY_S + 60, 98},
    {"/late/day-7", 100, 7 * DAY_S, 36},
    {"/late/day-8-takes-all", 100, 8 * DAY_S, 0},
    {"/late/years", 100, 2000 * DAY_S, 0},
    {"/late/of-the-points-earned", 90, 3 * DAY_S, 48},
};

/* A hidden unit with as many points follows the visible one. */
static GrResult *score(const struct score_case *c)
{
    g_autoptr(GrAssignment) assignment = gr_assignment_new("lab", "test");
    assignment->late = (GrLatePolicy){.formula = GR_LATE_DOUBLING, .grace_ms = 60000};
    assignment->due = g_date_time_new_from_unix_utc(0);
    GrStep *step = gr_step_new("flaky", "true");
    g_ptr_array_add(gr_assignment_add_phase(assignment)->steps, step);
    gr_assignment_add_unit(assignment, step, 100)->rule = GR_RULE_DECAY;
    GrUnit *hidden = gr_assignment_add_unit(assignment, step, 100);
    hidden->rule = GR_RULE_DECAY;
    hidden->visibility = GR_HIDDEN;

    g_autoptr(GrSubmission) submission = gr_submission_new("ann");
    submission->received_at = g_date_time_new_from_unix_utc(c->late_s);
    g_autoptr(GrOutcome) outcome =
        gr_outcome_new(c->passed == 100 ? GR_STATUS_PASS : GR_STATUS_FAIL);
    outcome->passed = c->passed;
    outcome->total = 100;
    g_autoptr(GHashTable) outcomes = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(outcomes, step, outcome);
    return gr_score(assignment, submission, outcomes);
}

static void test_score(const void *data)
{
    const struct score_case *c = data;
    g_autoptr(GrResult) result = score(c);
    g_autoptr(GrResult) view = gr_student_view(result, result->received_at, false);
    g_assert_cmpfloat_with_epsilon(result->score, 2 * c->score, 1e-6);
    g_assert_cmpfloat_with_epsilon(view->score, c->score, 1e-6);
}

static const struct pattern_case {
    const char *path, *pattern;
    bool is_valid;
} pattern_cases[] = {
    {"/pattern/plain", "^TestAdd$", true},
    {"/pattern/subtests-and-choices", "^TestA/(x|y)|TestB.*?$", true},
    {"/pattern/repeated-anchor", "^*Add$", true},
    {"/pattern/classes", "^[]a-z[:digit:]\\d-]\\pL{2,3}$", true},
    {"/pattern/flags", "^(?i)test(?P<n>a)(?:b)$", true},
    {"/pattern/literal-brace", "^TestA{x}$", true},
    {"/pattern/open-group", "^Test(A$", false},
    {"/pattern/stray-parenthesis", "^TestA)$", false},
    {"/pattern/open-class", "^Test[A$", false},
    {"/pattern/backwards-range", "^Test[z-a]$", false},
    {"/pattern/repeat-after-slash", "^TestA/*$", false},
    {"/pattern/double-repeat", "^TestA++$", false},
    {"/pattern/huge-repeat", "^TestA{1001}$", false},
    {"/pattern/back-reference", "^(A)\\1$", false},
    {"/pattern/look-ahead", "^Test(?!A)$", false},
};

static void test_pattern(const void *data)
{
    const struct pattern_case *c = data;
    g_assert_cmpint(gr_go_check_pattern(c->pattern, NULL), ==, c->is_valid);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(score_cases); i++)
        g_test_add_data_func(score_cases[i].path, &score_cases[i], test_score);
    for (size_t i = 0; i < G_N_ELEMENTS(pattern_cases); i++)
        g_test_add_data_func(pattern_cases[i].path, &pattern_cases[i], test_pattern);
    return g_test_run();
}
