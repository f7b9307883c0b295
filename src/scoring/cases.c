#include "scoring/cases.h"

#include "base/list.h"
#include "base/text.h"

enum {
    MAX_LISTED = 500,
    MAX_EXPLAINED = 100
};

static const char *const verdicts[] = {
    [GR_STATUS_PASS] = "passed",       [GR_STATUS_PARTIAL] = "failed",
    [GR_STATUS_FAIL] = "failed",       [GR_STATUS_ERROR] = "failed",
    [GR_STATUS_TIMEOUT] = "timed out", [GR_STATUS_SKIPPED] = "skipped",
};

static bool spend(int *left)
{
    if (*left <= 0)
        return *left < 0;
    --*left;
    return true;
}

static void list_cases(const GrMark *mark, bool staff_only, GrFeedback *feedback)
{
    bool are_mutants = mark->unit->counts_mutants;
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < MIN(mark->cases->len, MAX_LISTED); i++) {
        const GrCase *item = mark->cases->pdata[i];
        const char *fate = item->status == GR_STATUS_PASS ? "caught" : "missed";
        g_autofree char *name = gr_text_line(item->name);
        g_string_append_printf(list, "%s: %s", are_mutants ? fate : verdicts[item->status], name);
        if (item->location)
            g_string_append_printf(list, " (%s)", item->location);
        /* One line on what the fault is, and how it fared. */
        if (staff_only && item->location && item->output && *item->output &&
            !strchr(item->output, '\n'))
            g_string_append_printf(list, " - %s", item->output);
        g_string_append_c(list, '\n');
    }
    if (mark->cases->len > MAX_LISTED)
        g_string_append_printf(list, "and %u more\n", mark->cases->len - MAX_LISTED);
    if (list->len > 0)
        gr_feedback_add(feedback, are_mutants ? "Faults" : "Tests", list->str)->staff_only =
            staff_only;
}

static void say_withheld(GrFeedback *feedback, guint count, const char *what)
{
    if (count == 0)
        return;
    g_autofree char *text =
        g_strdup_printf("%u more %s%s. Fix what is shown, then submit again to see more.", count,
                        what, gr_text_plural(count));
    gr_feedback_add(feedback, "Not shown", text);
}

static void explain_failures(const GrMark *mark, int *left, GrFeedback *feedback)
{
    bool is_capped = *left >= 0;
    /* A framework's message holds what was expected. A judge with the answers words its own. */
    const GrStep *step = mark->unit->step;
    bool says_too_much = step->disclosure != GR_DISCLOSE_ALL && !step->answers;
    guint explained = 0, withheld = 0;
    GR_EACH (const GrCase, item, mark->cases) {
        bool has_output = item->output && *item->output;
        if (item->status == GR_STATUS_PASS || (!has_output && !is_capped))
            continue;
        bool has_room = explained++ < MAX_EXPLAINED, is_shown = has_room && spend(left);
        withheld += !is_shown;
        if (!has_room)
            continue;
        g_autofree char *title = g_strdup_printf("%s %s", item->name, verdicts[item->status]);
        gr_feedback_add(feedback, title, has_output ? item->output : "It gave no message.")
            ->staff_only = !is_shown || says_too_much;
    }
    say_withheld(feedback, withheld, "failed test");
}

static void give_hints(const GrMark *mark, int *left, GrFeedback *feedback)
{
    g_autoptr(GHashTable) given = g_hash_table_new(g_str_hash, g_str_equal);
    guint withheld = 0;
    GR_EACH (const GrCase, item, mark->cases) {
        if (item->status == GR_STATUS_PASS || !item->hint || !g_hash_table_add(given, item->hint))
            continue;
        if (spend(left))
            gr_feedback_add(feedback, "Hint for a fault that your tests missed", item->hint);
        else
            withheld++;
    }
    say_withheld(feedback, withheld, "hint");
}

static void sum_up_tests(const GrMark *mark, GrFeedback *feedback)
{
    double target = gr_mark_target(mark);
    guint ran = mark->cases->len;
    double total = mark->unit->rule == GR_RULE_BREAKPOINTS ? ran : target;
    const char *remark = "";
    if (ran == 0)
        remark = " None of them ran: check that your code loads without an error.";
    else if (mark->passed > target && mark->status != GR_STATUS_PASS)
        remark = " That is more than expected, which earns nothing; please tell your teacher.";
    else if (ran < total)
        remark = " Some of them did not run.";
    else if (mark->status == GR_STATUS_FAIL && mark->passed > 0 && mark->unit->points > 0)
        remark =
            mark->unit->rule == GR_RULE_EXACT_COUNT || mark->unit->rule == GR_RULE_ALL_OR_NOTHING
                ? " All must pass to earn the points."
                : " That is too few to earn points.";
    if (total == 0 && ran == 0)
        gr_feedback_say(feedback, "No test ran: check that your code loads without an error.");
    else
        gr_feedback_say(feedback, "%u of %g test%s passed.%s", mark->passed, total,
                        gr_text_plural((gint64)total), remark);
}

static void sum_up_mutants(const GrMark *mark, GrFeedback *feedback)
{
    guint total = mark->cases->len;
    g_autofree char *goal = mark->status == GR_STATUS_PASS || total == 0
                                ? g_strdup("")
                                : g_strdup_printf(" Full marks need %g.", gr_mark_target(mark));
    gr_feedback_say(feedback, "Your tests caught %u of %u fault%s planted in the code.%s",
                    mark->passed, total, gr_text_plural(total), goal);
}

void gr_cases_describe(const GrMark *mark, GrAllowance *allowance, GrFeedback *feedback)
{
    if (mark->unit->counts_mutants) {
        sum_up_mutants(mark, feedback);
        give_hints(mark, &allowance->hints, feedback);
        /* A mutant's name or place gives away the test that would catch it. */
        list_cases(mark, true, feedback);
    } else {
        sum_up_tests(mark, feedback);
        list_cases(mark, allowance->failures >= 0, feedback);
        explain_failures(mark, &allowance->failures, feedback);
    }
}

static const char *repeated_name(const GPtrArray *sorted)
{
    for (guint i = 1; i < sorted->len; i++) {
        if (g_str_equal(((GrCase *)sorted->pdata[i - 1])->name, ((GrCase *)sorted->pdata[i])->name))
            return ((GrCase *)sorted->pdata[i])->name;
    }
    return NULL;
}

static char *find_misfit(const GrMark *mark)
{
    guint found = mark->cases->len;
    double target = gr_mark_target(mark);
    bool has_minimum = mark->unit->rule == GR_RULE_BREAKPOINTS;
    if (mark->unit->counts_mutants) {
        if (found == 0)
            return g_strdup("matches no mutant, so check what it selects");
        if (found < target)
            return g_strdup_printf("needs %g mutants for full marks, but has only %u", target,
                                   found);
        return mark->passed > target && !has_minimum
                   ? g_strdup_printf("expects %g mutants, but has %u", target, found)
                   : NULL;
    }
    /* Parameterised tests may share a name, so that alone is no cause for concern. */
    if (found > target && !has_minimum) {
        const char *twice = repeated_name(mark->cases);
        return g_strdup_printf("expects %g test%s, but %u were reported%s%s. Either the count is "
                               "wrong, or the submission added results of its own",
                               target, gr_text_plural((gint64)target), found,
                               twice ? ", with duplicates such as " : "", twice ? twice : "");
    }
    /* After a failure, the student's code may well be why tests are missing. */
    if ((found == 0 || found < target) && mark->passed == found &&
        (found > 0 || mark->outcome->status == GR_STATUS_PASS))
        return g_strdup_printf("cannot earn full marks from the %u test%s reported for it, so "
                               "check its count and what it selects",
                               found, gr_text_plural(found));
    return NULL;
}

void gr_cases_audit(const GrMark *mark, GPtrArray *notices)
{
    g_autofree char *misfit = find_misfit(mark);
    if (misfit)
        gr_notices_add(notices, "'%s' %s.", mark->unit->name, misfit)->staff_only = true;
}
