#include "base/list.h"
#include "base/text.h"
#include "runners/reports.h"

static const struct tap_case {
    const char *path, *report, *expected;
} cases[] = {
    {"/tap/plan-first", "1..2\nok 1 - a\nnot ok 2 b\n", "a pass;b fail;"},
    {"/tap/plan-last", "TAP version 14\nok\nnot ok\n1..2\n", "Test 1 pass;Test 2 fail;"},
    {"/tap/bom-and-crlf", "\xef\xbb\xbfok 1 - a\r\n1..1\r\n", "a pass;"},
    {"/tap/no-plan", "ok 1 - a\n", "a pass;no plan;"},
    {"/tap/short-of-plan", "1..3\nok 1 - a\n", "a pass;2 unreported;"},
    {"/tap/noise", "1..1\nokay\n ok\n# ok 5\nok 1 - a\n", "a pass;"},
    {"/tap/directives", "1..4\nok 1 a # SKIP x\nnot ok 2 b # todo\nok 3 c # TODO\nok 4 #skipped\n",
     "a skipped;b skipped;c skipped;Test 4 skipped;"},
    {"/tap/escaped-hash", "1..2\nok 1 a \\# SKIP\nok 2 b # todos\n",
     "a # SKIP pass;b # todos pass;"},
    {"/tap/bail-out", "1..3\nok 1 a\nBail out! no disk\nok 2 b\n",
     "a pass;2 unreported;Bail out! no disk;"},
    {"/tap/comments-explain", "1..2\nnot ok 1 a\n# got 1\nok 2 b\n# fine\n",
     "a fail got 1;b pass;"},
    {"/tap/summary-explains-nothing", "not ok 1 a\n1..1\n# fail 1\n", "a fail;"},
    {"/tap/yaml-holds-no-test",
     "1..1\nnot ok 1 a\n  ---\n  stack: |\n    f\n  got: |\n    ok 2\n    ...\n  ...\n",
     "a fail got: |\n  ok 2\n  ...;"},
    {"/tap/yaml-without-end", "1..2\nnot ok 1 a\n  ---\n  got: 1\nok 2 b\n",
     "a fail got: 1;b pass;"},
    {"/tap/subtests",
     "ok 1 a\n# Subtest: p\n    ok 1 b\n        not ok 1 d\n        1..1\n    not ok 2 c\n"
     "    1..2\nnot ok 2 p\n1..2\n",
     "a pass;p > b pass;p > c > d fail;"},
    {"/tap/sibling-suites", "    ok 1 a\nok 1 p\n    ok 1 b\nok 2 q\n1..2\n",
     "p > a pass;q > b pass;"},
    {"/tap/parent-fails-alone", "1..1\n    ok 1 a\n    1..1\nnot ok 1 p\n", "p > a pass;p fail;"},
    {"/tap/parent-is-todo", "1..1\n    ok 1 a\nok 1 p # TODO\n", "p > a skipped;"},
    {"/tap/subtests-short-of-plan", "1..1\n    1..3\n    ok 1 a\nok 1 p\n",
     "p > a pass;2 unreported;"},
    {"/tap/two-programs", "1..2\nok 1 a\n1..1\nok 1 b\n", "a pass;b pass;1 unreported;"},
    {"/tap/two-programs-plans-last", "ok 1 a\n1..1\nok 1 b\n1..1\n", "a pass;b pass;"},
};

static void test_tap(const void *data)
{
    const struct tap_case *c = data;
    g_autoptr(GBytes) report = gr_bytes_from_text(c->report);
    g_autoptr(GrOutcome) outcome = gr_outcome_new(GR_STATUS_FAIL);
    GrTapGaps gaps;
    g_assert_true(gr_tap_read(report, outcome, &gaps, NULL));

    g_autoptr(GString) found = g_string_new(NULL);
    GR_EACH (const GrCase, item, outcome->cases)
        g_string_append_printf(found, "%s %s%s%s;", item->name, gr_status_names[item->status],
                               item->output ? " " : "", item->output ? item->output : "");
    if (gaps.unreported > 0)
        g_string_append_printf(found, "%d unreported;", (int)gaps.unreported);
    if (gaps.lacks_plan)
        g_string_append(found, "no plan;");
    if (gaps.bail_out)
        g_string_append_printf(found, "%s;", gaps.bail_out);
    g_free(gaps.bail_out);
    g_assert_cmpstr(found->str, ==, c->expected);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_test_add_data_func(cases[i].path, &cases[i], test_tap);
    return g_test_run();
}
