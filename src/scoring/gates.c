#include "scoring/gates.h"

#include "base/list.h"
#include "base/text.h"

/* Thirds that add up to a minimum reach it. */
#define SLACK 1e-9

typedef struct {
    bool exists;
    double score, max_score;
    GrVisibility visibility;
} Standing;

static Standing standing_of(const GrScoreGate *gate, const GrAssignment *assignment,
                            const GPtrArray *marks)
{
    const GrPart *named = NULL;
    GR_EACH (const GrPart, part, assignment->parts) {
        if (gate->is_part && g_str_equal(part->name, gate->name))
            named = part;
    }
    Standing standing = {.exists = named != NULL};
    GR_EACH (const GrMark, mark, marks) {
        const GrUnit *unit = mark->unit;
        if (!gate->is_part && g_str_equal(unit->name, gate->name)) {
            standing = (Standing){true, mark->score, unit->points, unit->visibility};
        } else if (named && unit->part == named) {
            standing.score += mark->score;
            standing.max_score += unit->points;
            standing.visibility = MAX(standing.visibility, unit->visibility);
        }
    }
    return standing;
}

static char *explain(const GrScoreGate *gate, Standing standing, GrVisibility audience)
{
    if (!standing.exists)
        return g_strdup_printf("This depends on '%s', which does not exist; please tell your "
                               "teacher.",
                               gate->name);
    double minimum = gate->has_minimum ? gate->minimum : standing.max_score;
    if (standing.score + SLACK >= minimum)
        return NULL;
    if (standing.visibility != GR_VISIBLE && standing.visibility != audience)
        return g_strdup("This counts once you score enough on tests that are not shown yet.");
    g_autofree char *needed = gr_text_number(minimum, 2);
    g_autofree char *earned = gr_text_number(standing.score, 2);
    return g_strdup_printf("This counts once '%s' scores %s; it has %s so far.", gate->name, needed,
                           earned);
}

char *gr_gates_explain(const GPtrArray *gates, const GrAssignment *assignment,
                       const GPtrArray *marks, GrVisibility audience)
{
    g_autoptr(GString) all = g_string_new(NULL);
    GR_EACH (const GrScoreGate, gate, gates) {
        g_autofree char *reason = explain(gate, standing_of(gate, assignment, marks), audience);
        if (reason && !strstr(all->str, reason))
            g_string_append_printf(all, "%s%s", all->len ? " " : "", reason);
    }
    return all->len ? g_strdup(all->str) : NULL;
}
