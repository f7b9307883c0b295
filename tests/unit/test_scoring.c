/* Units that share a step's cases: their rules, gates, feedback and notices. */
#include "base/list.h"
#include "scoring/score.h"
#include "scoring/view.h"

typedef struct {
    GrAssignment *assignment;
    GrStep *step;
    GrOutcome *outcome;
} Suite;

/* Each word of `cases` is a name after + (passed), - (failed) or ? (skipped). */
static Suite suite_of(const char *cases)
{
    Suite suite = {gr_assignment_new("lab", "test"), gr_step_new("suite", "true"),
                   gr_outcome_new(GR_STATUS_FAIL)};
    suite.step->runner = GR_RUNNER_CASES;
    g_ptr_array_add(gr_assignment_add_phase(suite.assignment)->steps, suite.step);
    g_auto(GStrv) words = g_strsplit(cases, " ", -1);
    for (char **word = words; *word; word++) {
        GrStatus other = **word == '-' ? GR_STATUS_FAIL : GR_STATUS_SKIPPED;
        GrCase *item =
            gr_outcome_add_case(suite.outcome, *word + 1, **word == '+' ? GR_STATUS_PASS : other);
        item->output = **word == '-' ? g_strconcat("why ", item->name, NULL) : NULL;
        item->hint = g_strconcat("try ", item->name, NULL);
    }
    gr_outcome_count_cases(suite.outcome);
    return suite;
}

static void suite_clear(Suite *suite)
{
    gr_assignment_free(suite->assignment);
    gr_outcome_free(suite->outcome);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Suite, suite_clear)

static GrUnit *add_unit(Suite *suite, const char *selectors, GrRule rule, double count,
                        double points)
{
    GrUnit *unit = gr_assignment_add_unit(suite->assignment, suite->step, points);
    g_free(unit->name);
    unit->name = g_strdup(selectors);
    unit->selectors = g_strsplit(selectors, " ", -1);
    unit->rule = rule;
    unit->count = count;
    return unit;
}

static GrResult *score(const Suite *suite)
{
    g_autoptr(GrSubmission) submission = gr_submission_new("ann");
    g_autoptr(GHashTable) outcomes = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(outcomes, suite->step, suite->outcome);
    return gr_score(suite->assignment, submission, outcomes);
}

static GrResult *view(const Suite *suite, bool published)
{
    g_autoptr(GrResult) result = score(suite);
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    return gr_student_view(result, now, published);
}

static void assert_seen(const Suite *suite, const char *expected)
{
    g_autoptr(GrResult) seen = view(suite, false);
    g_autofree char *whole = gr_feedback_to_text(&seen->feedback);
    g_autoptr(GString) text = g_string_new(whole);
    GR_EACH (const GrRow, row, seen->rows) {
        g_autofree char *words = gr_feedback_to_text(&row->feedback);
        g_string_append_printf(text, "[%s %g/%g] %s\n", row->name, row->score, row->max_score,
                               words);
    }
    g_assert_cmpstr(text->str, ==, expected);
}

static const struct rule_case {
    const char *path, *cases;
    GrRule rule;
    double count, score; /* of 5 points, from the cases that start with a or ab */
    const char *notice;
} rule_cases[] = {
    {"/exact/met", "+a1 +ab -b", GR_RULE_EXACT_COUNT, 2, 5},
    {"/exact/short", "+a1 -a2", GR_RULE_EXACT_COUNT, 2, 0},
    {"/exact/skip-is-no-pass", "+a1 ?a2", GR_RULE_EXACT_COUNT, 2, 0},
    {"/exact/case-matters", "+a1 +A2", GR_RULE_EXACT_COUNT, 2, 0, "from the 1 test reported"},
    {"/exact/failures-are-not-consulted", "+a1 -a2", GR_RULE_EXACT_COUNT, 1, 5, "but 2 were"},
    {"/exact/too-many", "+a1 +a1", GR_RULE_EXACT_COUNT, 1, 0, "duplicates such as a1"},
    {"/exact/expected-namesakes", "+a1 +a1", GR_RULE_EXACT_COUNT, 2, 5},
    {"/per-case/not-rounded", "+a1 +a2 -a3", GR_RULE_PER_CASE, 3, 3.333333333333333},
    {"/per-case/capped", "+a1 +a2 +a3", GR_RULE_PER_CASE, 2, 5, "expects 2 tests"},
    {"/per-case/count-of-0", "+a1", GR_RULE_PER_CASE, 0, 0, "expects 0 tests"},
    {"/cents/half-up", "+a1 -a2 -a3 -a4 -a5 -a6 -a7 -a8", GR_RULE_PER_CASE_CENTS, 8, 0.63},
    {"/breakpoints/top", "+a1 +a2 +a3 +a4", GR_RULE_BREAKPOINTS, 0, 5},
    {"/breakpoints/middle", "+a1 +a2 -a3", GR_RULE_BREAKPOINTS, 0, 2},
    {"/breakpoints/floor", "-a1 -a2 -a3", GR_RULE_BREAKPOINTS, 0, 1},
    {"/breakpoints/no-results", "", GR_RULE_BREAKPOINTS, 0, 0},
    {"/proportional/selected", "+a1 -a2 -b", GR_RULE_PROPORTIONAL, 0, 2.5},
    {"/all-or-nothing/selected", "+a1 -b", GR_RULE_ALL_OR_NOTHING, 0, 5},
    {"/all-or-nothing/skipped", "+a1 ?a2", GR_RULE_ALL_OR_NOTHING, 0, 0},
    {"/all-or-nothing/none-selected", "+b", GR_RULE_ALL_OR_NOTHING, 0, 0, "the 0 tests"},
};

static void test_rule(const void *data)
{
    const struct rule_case *c = data;
    static const GrBreakpoint breakpoints[] = {{3, 5}, {2, 2}, {0, 1}};
    g_auto(Suite) suite = suite_of(c->cases);
    GrUnit *unit = add_unit(&suite, "a ab", c->rule, c->count, 5);
    unit->breakpoints = g_array_new(false, false, sizeof(GrBreakpoint));
    g_array_append_vals(unit->breakpoints, breakpoints, G_N_ELEMENTS(breakpoints));

    g_autoptr(GrResult) result = score(&suite);
    const GrRow *row = result->rows->pdata[0];
    g_assert_cmpfloat(row->score, ==, c->score);
    g_assert_cmpint(row->status, ==,
                    c->score == 5   ? GR_STATUS_PASS
                    : c->score == 0 ? GR_STATUS_FAIL
                                    : GR_STATUS_PARTIAL);
    g_assert_cmpuint(result->notices->len, ==, c->notice != NULL);
    GR_EACH (const GrNotice, notice, result->notices) {
        g_assert_true(notice->staff_only);
        g_assert_nonnull(strstr(notice->text, c->notice));
    }
}

static void test_timeout_earns_nothing(void)
{
    g_auto(Suite) suite = suite_of("+a +b");
    suite.outcome->status = GR_STATUS_TIMEOUT;
    gr_feedback_say(&suite.outcome->feedback, "Too slow.");
    gr_feedback_add(&suite.outcome->feedback, "Log", "about b");
    add_unit(&suite, "a", GR_RULE_PER_CASE, 1, 1);
    add_unit(&suite, "b", GR_RULE_PER_CASE, 1, 1)->visibility = GR_VISIBLE_AFTER_PUBLISHED;
    assert_seen(&suite, "[a 0/1] Too slow.\n");
    g_autoptr(GrResult) published = view(&suite, true);
    g_assert_cmpuint(published->feedback.details->len, ==, 1);
}

static void test_lists_tests(void)
{
    g_auto(Suite) suite = suite_of("?a3 -a2 +a1 -b");
    add_unit(&suite, "a", GR_RULE_PER_CASE, 3, 3);
    add_unit(&suite, "b", GR_RULE_PER_CASE, 1, 1)->conceals_details = true;
    assert_seen(&suite, "[a 1/3] 1 of 3 tests passed.\n\nTests:\npassed: a1\nfailed: a2\n"
                        "skipped: a3\n\na2 failed:\nwhy a2\n"
                        "[b 0/1] Only the score is shown for this test.\n");
}

static void test_caps_failures(void)
{
    g_auto(Suite) suite = suite_of("-h +a1 -a2 -b");
    suite.assignment->max_failures_shown = 1;
    add_unit(&suite, "h", GR_RULE_PER_CASE, 1, 1)->visibility = GR_HIDDEN;
    add_unit(&suite, "a", GR_RULE_PER_CASE, 2, 2);
    add_unit(&suite, "b", GR_RULE_PER_CASE, 1, 1);
    assert_seen(&suite, "[a 1/2] 1 of 2 tests passed.\n\na2 failed:\nwhy a2\n"
                        "[b 0/1] 0 of 1 test passed.\n\nNot shown:\n1 more failed test. Fix what "
                        "is shown, then submit again to see more.\n");
}

#define TRACE "secret.py:1: import a\nE     File \"a.py\", line 2\nE   NameError: no x"
#define WHOLE "load failed, which may be why tests did not run:\n" TRACE
#define LINE "An error that may be why tests did not run:\nFile \"a.py\", line 2: NameError: no x"

/* The case `load` belongs to no unit. Unit a is visible, and unit h is hidden. */
static const struct stray_case {
    const char *path, *cases, *output, *seen;
    int cap;
} stray_cases[] = {
    {"/strays/explain-missing-tests", "-load +h", TRACE, WHOLE, -1},
    {"/strays/only-the-error-beside-a-hidden-unit", "-load", TRACE, LINE, -1},
    {"/strays/only-the-error-under-a-cap", "-load +h", TRACE, LINE, 1},
    {"/strays/never-a-secret-assertion", "-load", "AssertionError: 7 != 8", "", -1},
    {"/strays/not-for-a-hidden-unit-alone", "-load +a", TRACE, "", -1},
    {"/strays/not-when-all-tests-ran", "-load -a +h", TRACE, "", -1},
};

static void test_stray(const void *data)
{
    const struct stray_case *c = data;
    g_auto(Suite) suite = suite_of(c->cases);
    GrCase *stray = suite.outcome->cases->pdata[0];
    g_free(stray->output);
    stray->output = g_strdup(c->output);
    suite.assignment->max_failures_shown = c->cap;
    add_unit(&suite, "a", GR_RULE_PER_CASE, 1, 1);
    add_unit(&suite, "h", GR_RULE_PER_CASE, 1, 1)->visibility = GR_VISIBLE_AFTER_PUBLISHED;
    g_autoptr(GrResult) seen = view(&suite, false);
    g_autofree char *text = gr_feedback_to_text(&seen->feedback);
    g_assert_cmpstr(text, ==, c->seen);
}

static void test_caps_hints(void)
{
    g_auto(Suite) suite = suite_of("+m1 -m2 -m3");
    suite.assignment->max_mutant_hints = 1;
    add_unit(&suite, "m", GR_RULE_PER_CASE_CENTS, 3, 3)->counts_mutants = true;
    assert_seen(&suite, "[m 1/3] Your tests caught 1 of 3 faults planted in the code. Full marks "
                        "need 3.\n\nHint for a fault that your tests missed:\ntry m2\n\nNot "
                        "shown:\n1 more hint. Fix what is shown, then submit again to see more.\n");
}

static void test_gates(void)
{
    g_auto(Suite) suite = suite_of("+a1 -a2 +b +c +d +e");
    GrPart *start = gr_assignment_add_part(suite.assignment, "Start");
    GrPart *middle = gr_assignment_add_part(suite.assignment, "Middle");
    add_unit(&suite, "a", GR_RULE_PER_CASE, 2, 4)->part = start;
    add_unit(&suite, "b", GR_RULE_PER_CASE, 1, 3)->part = middle;
    add_unit(&suite, "c", GR_RULE_PER_CASE, 1, 1)->part = middle;
    gr_score_gates_add(middle->gates, "Start", true);
    GrUnit *last = add_unit(&suite, "d", GR_RULE_PER_CASE, 1, 2);
    gr_score_gates_add(last->gates, "b", false);
    GrScoreGate *half = gr_score_gates_add(last->gates, "Start", true);
    half->has_minimum = true;
    half->minimum = 2;
    gr_score_gates_add(add_unit(&suite, "e", GR_RULE_PER_CASE, 1, 1)->gates, "Start", false);
    suite.assignment->max_failures_shown = 5;
    assert_seen(&suite,
                "[a 2/4] 1 of 2 tests passed.\n\na2 failed:\nwhy a2\n"
                "[Middle (Dependencies Not Met) 0/4] This counts once 'Start' scores 4; it has 2 "
                "so far.\n[d 2/2] 1 of 1 test passed.\n[e (Dependencies Not Met) 0/1] This depends "
                "on 'Start', which does not exist; please tell your teacher.\n");
}

static void test_gate_keeps_secrets(void)
{
    g_auto(Suite) suite = suite_of("-secret +b");
    add_unit(&suite, "secret", GR_RULE_PER_CASE, 1, 1)->visibility = GR_HIDDEN;
    gr_score_gates_add(add_unit(&suite, "b", GR_RULE_PER_CASE, 1, 1)->gates, "secret", false);
    assert_seen(&suite, "[b (Dependencies Not Met) 0/1] This counts once you score enough on tests "
                        "that are not shown yet.\n");
}

static void test_annotations_wait(void)
{
    g_auto(Suite) suite = suite_of("+a");
    gr_annotations_add(suite.outcome->annotations, "a.c", 1, "now");
    gr_annotations_add(suite.outcome->annotations, "a.c", 2, "later")->visibility =
        GR_VISIBLE_AFTER_PUBLISHED;
    g_autoptr(GrResult) before = view(&suite, false), after = view(&suite, true);
    g_assert_cmpuint(before->annotations->len, ==, 1);
    g_assert_cmpuint(after->annotations->len, ==, 2);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(rule_cases); i++)
        g_test_add_data_func(rule_cases[i].path, &rule_cases[i], test_rule);
    for (size_t i = 0; i < G_N_ELEMENTS(stray_cases); i++)
        g_test_add_data_func(stray_cases[i].path, &stray_cases[i], test_stray);
    g_test_add_func("/step/timeout-earns-nothing", test_timeout_earns_nothing);
    g_test_add_func("/feedback/lists-tests", test_lists_tests);
    g_test_add_func("/feedback/caps-failures", test_caps_failures);
    g_test_add_func("/feedback/caps-hints", test_caps_hints);
    g_test_add_func("/gates/read-ungated-scores", test_gates);
    g_test_add_func("/gates/keep-secrets", test_gate_keeps_secrets);
    g_test_add_func("/view/annotations-wait", test_annotations_wait);
    return g_test_run();
}
