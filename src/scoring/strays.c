#include "scoring/strays.h"

#include "base/list.h"
#include "scoring/mark.h"

#define ERROR_LINE "^(?:E +|Caused by: )?([\\w.$]*(?:Error|Exception)(?::.*)?)$"
#define PLACE_LINE "^E? *(File \"[^\"\\n]+\", line \\d+)"

enum {
    MAX_EXPLAINED = 3
};

/* Of the units that lack tests: who may see the most open, and who the most secret. */
typedef struct {
    GrVisibility first, last;
} Audiences;

static bool lacks_tests(const GrUnit *unit, const GrOutcome *outcome)
{
    GrMark *mark = gr_mark_new(unit, outcome);
    bool lacks = mark->cases && mark->cases->len < MAX(gr_mark_target(mark), 1);
    gr_mark_free(mark);
    return lacks;
}

static bool find_audiences(const GrAssignment *assignment, const GrStep *step,
                           const GrOutcome *outcome, Audiences *audiences)
{
    *audiences = (Audiences){GR_HIDDEN, GR_VISIBLE};
    GR_EACH (const GrUnit, unit, assignment->units) {
        if (unit->step != step || unit->counts_mutants || !lacks_tests(unit, outcome))
            continue;
        GrVisibility audience = unit->conceals_details ? GR_HIDDEN : unit->visibility;
        audiences->first = MIN(audiences->first, audience);
        audiences->last = MAX(audiences->last, audience);
    }
    return audiences->first <= audiences->last;
}

static bool is_stray(const GrAssignment *assignment, const GrStep *step, const GrCase *item)
{
    if (item->status == GR_STATUS_PASS || item->status == GR_STATUS_SKIPPED || !item->output)
        return false;
    GR_EACH (const GrUnit, unit, assignment->units) {
        if (unit->step == step && gr_unit_takes(unit, item))
            return false;
    }
    return true;
}

/* The first group of the last match, or NULL. */
static char *find_last(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    char *found = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_free(found);
        found = g_match_info_fetch(match, 1);
    }
    return found;
}

/* The exception and its place, or NULL. A failed assertion's message would quote a test. */
static char *error_line(const char *output)
{
    g_autofree char *error = find_last(ERROR_LINE, output);
    if (!error || strstr(error, "Assertion"))
        return NULL;
    g_autofree char *place = find_last(PLACE_LINE, output);
    return place ? g_strdup_printf("%s: %s", place, error) : g_steal_pointer(&error);
}

static void add_once(GrFeedback *feedback, const char *title, const char *text,
                     GrVisibility audience)
{
    GR_EACH (const GrDetail, known, feedback->details) {
        if (known->visibility == audience && g_str_equal(known->text, text))
            return;
    }
    GrDetail *detail = gr_feedback_add(feedback, title, text);
    detail->visibility = audience;
    detail->staff_only = audience == GR_HIDDEN;
}

void gr_strays_explain(const GrAssignment *assignment, const GrStep *step, const GrOutcome *outcome,
                       GrFeedback *feedback)
{
    Audiences audiences;
    if (outcome->cases->len == 0 || !find_audiences(assignment, step, outcome, &audiences))
        return;
    if (assignment->max_failures_shown >= 0)
        audiences.last = GR_HIDDEN;
    guint explained = 0;
    GR_EACH (const GrCase, item, outcome->cases) {
        if (!is_stray(assignment, step, item))
            continue;
        /* The whole text may quote the file of a secret unit, so others get only the error. */
        g_autofree char *line = audiences.first < audiences.last ? error_line(item->output) : NULL;
        if (line)
            add_once(feedback, "An error that may be why tests did not run", line, audiences.first);
        g_autofree char *title =
            g_strdup_printf("%s failed, which may be why tests did not run", item->name);
        add_once(feedback, title, item->output, audiences.last);
        if (++explained == MAX_EXPLAINED)
            return;
    }
}
