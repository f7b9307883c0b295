#include "roster/column.h"

#include "base/error.h"
#include "base/list.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

#define TOTAL "is a total, which the LMS works out itself"
#define NOT_POINTS "does not hold points"

/* A heading is what the first rule of its system to fit says. One that fits none holds no grades.
 */
static const struct {
    GrRosterKind kind;
    const char *pattern; /* may capture a `title`, a `max` and that it is a `percentage` */
    const char *refusal;
} rules[] = {
    {GR_ROSTER_CANVAS, "^(?<title>.*) \\(\\d+\\)$"},
    {GR_ROSTER_CANVAS, "(Current|Final|Override) (Score|Points|Grade|Status)$", TOTAL},
    {GR_ROSTER_CANVAS, "."},
    {GR_ROSTER_MOODLE, "^(?<title>[^:]*total) \\(\\w+\\)$", TOTAL},
    {GR_ROSTER_MOODLE, "^([^:]+: )?(?<title>.*) \\((Real|(?<percentage>Percentage))\\)$"},
    {GR_ROSTER_MOODLE, "^([^:]+: )?(?<title>.*) \\((Letter|Feedback)\\)$", NOT_POINTS},
    {GR_ROSTER_MOODLE, "."},
    {GR_ROSTER_WORKSHEET, "^Grade$"},
    {GR_ROSTER_BLACKBOARD, "^(?<title>(Weighted )?Total|Overall Grade) *\\[", TOTAL},
    {GR_ROSTER_BLACKBOARD, "^(?<title>.*?) *\\[Total Pts: up to", TOTAL},
    {GR_ROSTER_BLACKBOARD, "^(?<title>.*?) *\\[[^][]*: *(?<max>[\\d.,]+)( Score)?\\]( *\\|\\d+)?$"},
    {GR_ROSTER_BLACKBOARD, "^(?<title>.*?) *\\[[^][]*\\] *\\|\\d+$",
     "is not shown as a score; make Score its primary display and download it again"},
    {GR_ROSTER_BRIGHTSPACE, "^(?<title>.*) Points Grade( *<(.*?MaxPoints:(?<max>[\\d.,]+))?.*>)?$"},
    {GR_ROSTER_BRIGHTSPACE, "^(?<title>.*) (Numerator|Denominator)$", TOTAL},
    {GR_ROSTER_BRIGHTSPACE, "^(?<title>.*) ((Grade|Scheme) Symbol|Text Grade)( *<.*>)?$",
     NOT_POINTS},
    {GR_ROSTER_PLAIN, "^(?<title>(Course |Weighted )?Total)$", "is a total"},
    {GR_ROSTER_PLAIN, "."},
};

typedef struct {
    guint index;
    const char *heading;
    char *title;         /* without what the LMS adds */
    char *maximum;       /* as written, or "" */
    const char *refusal; /* NULL when it can be filled */
    bool is_percentage;
} Candidate;

static void candidate_free(void *data)
{
    Candidate *candidate = data;
    g_free(candidate->title);
    g_free(candidate->maximum);
    g_free(candidate);
}

double gr_grade_parse(const char *text)
{
    g_autoptr(GString) plain = g_string_new(NULL);
    const char *mark = text + strlen(text);
    while (mark > text && *mark != '.' && *mark != ',')
        mark--;
    for (const char *at = text; *at; at++) {
        if (!strchr(".,% ", *at))
            g_string_append_c(plain, *at);
        else if (at == mark && strchr(".,", *at))
            g_string_append_c(plain, '.');
    }
    char *end = NULL;
    double value = g_ascii_strtod(plain->str, &end);
    return end > plain->str && !*end && isfinite(value) ? value : NAN;
}

static char *fetch(const GMatchInfo *match, const char *name, const char *otherwise)
{
    g_autofree char *text = g_match_info_fetch_named(match, name);
    return g_strdup(text && *text ? text : otherwise);
}

static void apply_rules(GrRosterKind kind, Candidate *candidate)
{
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        if (rules[i].kind != kind)
            continue;
        g_autoptr(GRegex) rule = g_regex_new(rules[i].pattern, G_REGEX_CASELESS, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match(rule, candidate->heading, 0, &match)) {
            g_autofree char *percentage = fetch(match, "percentage", NULL);
            candidate->title = fetch(match, "title", candidate->heading);
            candidate->maximum = fetch(match, "max", "");
            candidate->is_percentage = percentage != NULL;
            candidate->refusal = rules[i].refusal;
            return;
        }
    }
    candidate->title = g_strdup(candidate->heading);
    candidate->maximum = g_strdup("");
    candidate->refusal = NOT_POINTS;
}

static Candidate *describe(const GrRoster *roster, guint index)
{
    Candidate *candidate = g_new(Candidate, 1);
    *candidate = (Candidate){.index = index, .heading = gr_sheet_text(roster->header, index)};
    apply_rules(roster->kind, candidate);
    if (roster->maxima || roster->kind == GR_ROSTER_WORKSHEET) {
        const GrStudent *first = roster->students->pdata[0];
        g_free(candidate->maximum);
        candidate->maximum =
            g_strdup(roster->maxima ? gr_sheet_text(roster->maxima, index)
                                    : gr_sheet_text(first->row, roster->columns[GR_FIELD_MAXIMUM]));
        /* Such as Canvas's notes and totals, or a worksheet with a scale. */
        bool is_numbered = !g_str_equal(candidate->title, candidate->heading);
        if (!candidate->refusal && isnan(gr_grade_parse(candidate->maximum)) &&
            (*candidate->maximum || !is_numbered))
            candidate->refusal = NOT_POINTS;
    }
    if (gr_heading_field(candidate->heading) != GR_FIELD_UNKNOWN)
        candidate->refusal = "describes the students, and holds no grades";
    return candidate;
}

static bool has_key(const char *text, const char *other)
{
    g_autofree char *first = gr_heading_key(text);
    g_autofree char *second = gr_heading_key(other);
    return *first && g_str_equal(first, second);
}

typedef bool (*Test)(const Candidate *candidate, const char *name);

static bool is_headed(const Candidate *candidate, const char *name)
{
    return g_str_equal(candidate->heading, name);
}

static bool is_titled(const Candidate *candidate, const char *name)
{
    return g_str_equal(candidate->title, name);
}

/* "lab3" is "Lab 3", but "lab12" is not "Lab 1.2". */
static bool is_like(const char *title, const char *name)
{
    const char *split_number = "\\d\\W+\\d";
    return has_key(title, name) && g_regex_match_simple(split_number, title, 0, 0) ==
                                       g_regex_match_simple(split_number, name, 0, 0);
}

static bool is_titled_like(const Candidate *candidate, const char *name)
{
    return is_like(candidate->title, name) || is_like(candidate->heading, name);
}

/* "Lab 3: Word count" has two parts. */
static bool has_part_like(const Candidate *candidate, const char *name)
{
    g_auto(GStrv) parts = g_regex_split_simple(": | [-\u2013\u2014] ", candidate->title, 0, 0);
    for (size_t i = 0; parts[i]; i++) {
        if (is_like(parts[i], name))
            return true;
    }
    return false;
}

static guint preference(const Candidate *candidate)
{
    return candidate->refusal ? 0 : 2 - candidate->is_percentage;
}

/* One item may be exported in several forms; only those of the best form stay. */
static void keep_best(GPtrArray *found)
{
    guint best = 0;
    GR_EACH (const Candidate, candidate, found)
        best = MAX(best, preference(candidate));
    for (guint i = found->len; i-- > 0;) {
        if (preference(found->pdata[i]) < best)
            g_ptr_array_remove_index(found, i);
    }
}

/* Those that pass the first of the NULL-terminated `tests` that any passes. */
static GPtrArray *search(const GPtrArray *candidates, const Test *tests, const char *const *names)
{
    GPtrArray *found = g_ptr_array_new();
    for (; *tests && found->len == 0; tests++) {
        GR_EACH (Candidate, candidate, candidates) {
            bool passes = false;
            for (size_t i = 0; names[i] && !passes; i++)
                passes = (*tests)(candidate, names[i]);
            if (passes)
                g_ptr_array_add(found, candidate);
        }
    }
    keep_best(found);
    return found;
}

static char *list_headings(const GPtrArray *candidates)
{
    GString *list = g_string_new(NULL);
    GR_EACH (const Candidate, candidate, candidates) {
        g_autofree char *quoted = g_shell_quote(candidate->heading);
        if (!candidate->refusal)
            g_string_append_printf(list, "\n  --column %s", quoted);
    }
    if (list->len == 0)
        g_string_append(list, "\n  (it has no column for grades)");
    return g_string_free(list, FALSE);
}

static bool refuse_unknown(const GrRoster *roster, const GPtrArray *all, const char *name,
                           GError **error)
{
    g_autofree const char **titles = g_new0(const char *, 2 * all->len + 1);
    size_t count = 0;
    GR_EACH (const Candidate, candidate, all) {
        if (!candidate->refusal) {
            titles[count++] = candidate->title;
            titles[count++] = candidate->heading;
        }
    }
    const char *nearest = gr_text_nearest(name, titles);
    g_autofree char *hint = nearest ? g_strdup_printf(" (did you mean '%s'?)", nearest) : NULL;
    g_autofree char *list = list_headings(all);
    return gr_fail(
        error, GR_ERROR_USAGE,
        "%s has no column '%s'%s; make it in the LMS and export again, or choose from:%s",
        roster->path, name, hint ? hint : "", list);
}

/* `*chosen` stays NULL when a column is to be added. An LMS must make its own. */
static bool find_named(const GrRoster *roster, const GPtrArray *all, const char *name,
                       const Candidate **chosen, GError **error)
{
    const Test tests[] = {is_headed, is_titled, is_titled_like, NULL};
    g_autoptr(GPtrArray) found = search(all, tests, (const char *[]){name, NULL});
    const Candidate *first = found->len > 0 ? found->pdata[0] : NULL;
    g_autofree char *list = list_headings(found);
    if (!first)
        return (roster->kind == GR_ROSTER_PLAIN && *name) ||
               refuse_unknown(roster, all, name, error);
    if (first->refusal)
        return gr_fail(error, GR_ERROR_USAGE, "%s: the column '%s' %s", roster->path,
                       first->heading, first->refusal);
    if (found->len > 1)
        return gr_fail(error, GR_ERROR_USAGE, "%s has %u columns called '%s'; choose from:%s",
                       roster->path, found->len, name, list);
    *chosen = first;
    return true;
}

static char *list_numbers(const char *text)
{
    g_auto(GStrv) numbers = g_regex_split_simple("\\D+0*|^0+", text, 0, 0);
    return g_strstrip(g_strjoinv(" ", numbers));
}

/* "Lab 2" is no place for the grades of lab3, even when the export has no other. */
static bool has_other_number(const char *title, const char *const *slugs)
{
    g_autofree char *own = list_numbers(title);
    bool differs = false;
    for (; *own && *slugs; slugs++) {
        g_autofree char *wanted = list_numbers(*slugs);
        if (g_str_equal(own, wanted))
            return false;
        differs = differs || *wanted;
    }
    return differs;
}

/* In a list of the teacher's own, any other column may hold anything. */
static bool awaits_grades(const GrRoster *roster, const Candidate *candidate)
{
    if (roster->kind != GR_ROSTER_PLAIN)
        return true;
    GR_EACH (const GrStudent, student, roster->students) {
        if (*gr_sheet_text(student->row, candidate->index))
            return false;
    }
    return g_regex_match_simple("^(grade|score|points|mark)$", candidate->title, G_REGEX_CASELESS,
                                0);
}

/* `*chosen` stays NULL when a column is to be added. */
static bool find_obvious(const GrRoster *roster, const GPtrArray *all, const char *const *slugs,
                         const Candidate **chosen, GError **error)
{
    const Test tests[] = {is_titled_like, has_part_like, NULL};
    g_autoptr(GPtrArray) found = search(all, tests, slugs);
    bool is_named = found->len > 0;
    GR_EACH (Candidate, candidate, all) {
        if (!is_named && !candidate->refusal && awaits_grades(roster, candidate))
            g_ptr_array_add(found, candidate);
    }
    const Candidate *only = found->len == 1 ? found->pdata[0] : NULL;
    if (only && !only->refusal && (is_named || !has_other_number(only->title, slugs)))
        *chosen = only;
    if (*chosen || (roster->kind == GR_ROSTER_PLAIN && (!is_named || found->len == 1)))
        return true;
    if (only && only->refusal)
        return find_named(roster, all, only->heading, chosen, error);
    g_autofree char *list = list_headings(is_named ? found : all);
    return gr_fail(
        error, GR_ERROR_USAGE,
        "which column of %s is for '%s'? Add one of these, or make the column in the LMS "
        "and export again:%s",
        roster->path, slugs[0], list);
}

static char mark_in(const char *number)
{
    const char *mark = number + strlen(number);
    while (mark > number && !strchr(".,", mark[-1]))
        mark--;
    /* A date repeats its mark, and three digits may follow a thousands separator. */
    bool tells = mark > number && strchr(number, mark[-1]) == mark - 1 &&
                 strspn(mark, "0123456789") != 3 && !isnan(gr_grade_parse(number));
    return tells ? mark[-1] : '\0';
}

/* That of the file's own grades. Without any, semicolons are the sign of decimal commas. */
static char find_decimal_mark(const GrRoster *roster, const GPtrArray *all)
{
    GR_EACH (const Candidate, candidate, all) {
        char mark = candidate->refusal ? '\0' : mark_in(candidate->maximum);
        for (guint i = 0; i < roster->students->len && !mark && !candidate->refusal; i++) {
            const GrStudent *student = roster->students->pdata[i];
            mark = mark_in(gr_sheet_text(student->row, candidate->index));
        }
        if (mark)
            return mark;
    }
    return roster->sheet->separator == ';' ? ',' : '.';
}

static bool read_maximum(const Candidate *chosen, double given, double *maximum, GError **error)
{
    if (chosen->is_percentage && given > 0)
        return gr_fail(error, GR_ERROR_USAGE,
                       "--column-max does not apply to the percentages of '%s'", chosen->heading);
    if (given > 0)
        return true;
    if (g_regex_match_simple("^[1-9]\\d{0,2}[.,]\\d{3}$", chosen->maximum, 0, 0))
        return gr_fail(
            error, GR_ERROR_USAGE,
            "the maximum of '%s', %s, can be read in two ways; give it with --column-max",
            chosen->heading, chosen->maximum);
    double stated = chosen->is_percentage ? 100 : gr_grade_parse(chosen->maximum);
    *maximum = stated > 0 ? stated : 0;
    return true;
}

bool gr_column_choose(const GrRoster *roster, const GrColumnRequest *request, GrColumn *column,
                      GError **error)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(candidate_free);
    for (guint i = 0; i < roster->header->cells->len; i++) {
        if (*gr_sheet_text(roster->header, i))
            g_ptr_array_add(all, describe(roster, i));
    }
    const Candidate *chosen = NULL;
    const char *new_heading = request->name ? request->name : request->slugs[0];
    if (request->name ? !find_named(roster, all, request->name, &chosen, error)
                      : !find_obvious(roster, all, request->slugs, &chosen, error))
        return false;

    *column = (GrColumn){.index = chosen ? chosen->index : roster->header->cells->len,
                         .heading = chosen ? chosen->heading : new_heading,
                         .is_new = !chosen,
                         .is_percentage = chosen && chosen->is_percentage,
                         .maximum = request->maximum,
                         .decimal_mark = find_decimal_mark(roster, all)};
    if (chosen)
        return read_maximum(chosen, request->maximum, &column->maximum, error);
    GR_EACH (const GrStudent, student, roster->students)
        column->index = MAX(column->index, student->row->cells->len);
    return true;
}
