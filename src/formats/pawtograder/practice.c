#include "formats/pawtograder/practice.h"

#include "base/list.h"
#include "base/text.h"
#include "runners/secrets.h"
#include "scoring/mark.h"

enum {
    MAX_EXPLAINED = 20,
    MAX_LISTED = 1000
};

static GrVisibility audience_of(const GrAssignment *assignment, const GrCase *item, bool is_mutant)
{
    bool is_capped = !is_mutant && assignment->max_failures_shown >= 0;
    GrVisibility audience = GR_VISIBLE;
    GR_EACH (const GrUnit, unit, assignment->units) {
        if (unit->counts_mutants == is_mutant && gr_unit_takes(unit, item))
            audience =
                MAX(audience, unit->conceals_details || is_capped ? GR_HIDDEN : unit->visibility);
    }
    return audience;
}

static void restrict_to(GrDetail *detail, GrVisibility audience)
{
    detail->visibility = MAX(detail->visibility, audience);
    detail->staff_only |= audience == GR_HIDDEN;
}

/* A log may speak of any test. */
static void add_log(const GrAssignment *assignment, const GrOutcome *tests, GrFeedback *feedback)
{
    GrVisibility audience = GR_VISIBLE;
    GR_EACH (const GrUnit, unit, assignment->units) {
        if (!unit->counts_mutants)
            audience = MAX(audience, unit->conceals_details ? GR_HIDDEN : unit->visibility);
    }
    guint first = feedback->details->len;
    gr_feedback_merge(feedback, &tests->feedback);
    for (guint i = first; i < feedback->details->len; i++)
        restrict_to(feedback->details->pdata[i], audience);
}

static void describe_cases(const GrAssignment *assignment, const GrPractice *practice,
                           GrFeedback *feedback)
{
    guint shown = 0, passed = 0, explained = 0;
    GR_EACH (const GrCase, item, practice->tests->cases) {
        GrVisibility audience = audience_of(assignment, item, false);
        shown += audience == GR_VISIBLE;
        passed += audience == GR_VISIBLE && item->status == GR_STATUS_PASS;
        if (item->status == GR_STATUS_PASS || item->status == GR_STATUS_SKIPPED ||
            explained++ >= MAX_EXPLAINED)
            continue;
        g_autofree char *title = g_strdup_printf("%s failed on %s", item->name, practice->subject);
        restrict_to(
            gr_feedback_add(feedback, title, item->output ? item->output : "It gave no message."),
            audience);
    }
    gr_feedback_say(
        feedback,
        "%u of %u test%s passed on %s. Any of the staff's that run with yours are included.",
        passed, shown, gr_text_plural(shown), practice->subject);
}

void gr_practice_describe(const GrAssignment *assignment, const GrPractice *practice,
                          GrFeedback *feedback)
{
    const GrOutcome *build = practice->build, *tests = practice->tests;
    if (!tests) {
        gr_feedback_say(feedback, "This assignment takes no tests from you.");
    } else if (build && build->status != GR_STATUS_PASS) {
        gr_feedback_say(feedback, "Your tests do not build with %s. %s", practice->subject,
                        build->feedback.summary ? build->feedback.summary : "");
        gr_feedback_merge(feedback, &build->feedback);
    } else if (tests->status == GR_STATUS_PASS ||
               (tests->status == GR_STATUS_FAIL && tests->cases->len > 0)) {
        describe_cases(assignment, practice, feedback);
    } else {
        gr_feedback_say(feedback, "Your tests gave no results on %s. %s", practice->subject,
                        tests->feedback.summary ? tests->feedback.summary : "");
        add_log(assignment, tests, feedback);
    }
}

void gr_practice_add_to(const GrAssignment *assignment, const GrPractice *practice,
                        GrFeedback *feedback)
{
    if (!practice->tests)
        return;
    GrFeedback own;
    gr_feedback_init(&own);
    gr_practice_describe(assignment, practice, &own);
    if (practice->secrets && !gr_secrets_blank_out(practice->secrets, &own, NULL)) {
        GR_EACH (GrDetail, detail, own.details)
            detail->staff_only = true;
    }
    g_autofree char *summary = g_steal_pointer(&own.summary);
    gr_feedback_add(feedback, "Your tests", summary);
    gr_feedback_merge(feedback, &own);
    gr_feedback_clear(&own);
}

static void list_mutants(const GrAssignment *assignment, const GrOutcome *mutants,
                         GrVisibility audience, GrFeedback *feedback)
{
    g_autoptr(GString) list = g_string_new(NULL);
    guint total = 0, caught = 0;
    GR_EACH (const GrCase, item, mutants->cases) {
        if (audience_of(assignment, item, true) != audience)
            continue;
        bool is_caught = item->status == GR_STATUS_PASS;
        caught += is_caught;
        if (total++ < MAX_LISTED)
            g_string_append_printf(list, "%s: %s (%s)\n", is_caught ? "caught" : "missed",
                                   item->name, item->location ? item->location : "");
    }
    if (total > MAX_LISTED)
        g_string_append_printf(list, "and %u more\n", total - MAX_LISTED);
    if (audience == GR_VISIBLE)
        gr_feedback_say(feedback, "Your tests caught %u of %u fault%s.", caught, total,
                        gr_text_plural(total));
    if (total > 0)
        restrict_to(
            gr_feedback_add(feedback, audience == GR_VISIBLE ? "Faults" : "More faults", list->str),
            audience);
}

void gr_practice_describe_mutants(const GrAssignment *assignment, const GrOutcome *mutants,
                                  GrFeedback *feedback)
{
    if (!mutants || mutants->cases->len == 0 || mutants->status == GR_STATUS_ERROR ||
        mutants->status == GR_STATUS_TIMEOUT) {
        const char *cause = mutants ? mutants->feedback.summary : NULL;
        gr_feedback_say(feedback, "%s", cause ? cause : "No faults were tried.");
        return;
    }
    for (GrVisibility audience = GR_VISIBLE; audience <= GR_HIDDEN; audience++)
        list_mutants(assignment, mutants, audience, feedback);
}
