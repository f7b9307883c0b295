/* The table of scores. A test may first appear in the last result, so the header comes only at the
 * end; until then each result is kept as its first cells and a number per test. */
#include "base/csv.h"

#include "base/datetime.h"
#include "base/list.h"
#include "base/text.h"
#include "report/wording.h"
#include "report/writer.h"
#include "roster/index.h"

#include <math.h>

enum {
    POINT_DECIMALS = 6,
    PERCENT_DECIMALS = 2,
};

static const char *const fixed_columns[] = {
    "submission", "score",      "max_score",    "percent",      "status",
    "days_late",  "adjustment", "submitted_at", "hidden_tests", "error",
};

/* With a roster these follow the tests, so that no other column moves. */
static const struct {
    const char *title;
    GrKey key;
} roster_columns[] = {
    {"name", GR_KEY_NAME},     {"username", GR_KEY_USERNAME},
    {"email", GR_KEY_EMAIL},   {"student_id", GR_KEY_STUDENT_ID},
    {"lms_id", GR_KEY_LMS_ID},
};

typedef struct {
    char *fixed_cells;
    const GPtrArray *people; /* GrPerson from the roster, or NULL */
    GArray *scores;          /* double by test column, NAN where the result has no such test */
} Line;

typedef struct {
    GString *header;
    GHashTable *titles;  /* those in the header */
    GHashTable *columns; /* "OCCURRENCE NAME" to the test column's index + 1 */
    GPtrArray *lines;    /* Line */
} Table;

static void line_free(void *data)
{
    Line *line = data;
    g_free(line->fixed_cells);
    g_array_unref(line->scores);
    g_free(line);
}

static void table_free(void *data)
{
    Table *table = data;
    g_string_free(table->header, TRUE);
    g_hash_table_unref(table->titles);
    g_hash_table_unref(table->columns);
    g_ptr_array_unref(table->lines);
    g_free(table);
}

/* Readers look columns up by title, so a test named "score" becomes "score (2)". */
static void add_title(Table *table, const char *name, guint occurrence)
{
    g_autofree char *line = gr_text_line(name);
    for (guint number = occurrence;; number++) {
        char *title = number == 1 ? g_strdup(line) : g_strdup_printf("%s (%u)", line, number);
        if (g_hash_table_add(table->titles, title)) {
            gr_csv_add_text(table->header, title);
            return;
        }
    }
}

static guint find_column(Table *table, const char *name, guint occurrence)
{
    g_autofree char *key = g_strdup_printf("%u %s", occurrence, name);
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(table->columns, key));
    if (number == 0) {
        number = g_hash_table_size(table->columns) + 1;
        g_hash_table_insert(table->columns, g_steal_pointer(&key), GUINT_TO_POINTER(number));
        add_title(table, name, occurrence);
    }
    return number - 1;
}

static GArray *test_scores(Table *table, const GrResult *result)
{
    const double blank = NAN;
    GArray *scores = g_array_sized_new(FALSE, FALSE, sizeof(double), result->rows->len);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GR_EACH (const GrRow, row, result->rows) {
        guint occurrence = GPOINTER_TO_UINT(g_hash_table_lookup(seen, row->name)) + 1;
        g_hash_table_insert(seen, row->name, GUINT_TO_POINTER(occurrence));
        guint column = find_column(table, row->name, occurrence);
        while (scores->len <= column)
            g_array_append_val(scores, blank);
        g_array_index(scores, double, column) = row->score;
    }
    return scores;
}

static void add_if_graded(GString *csv, const GrResult *result, double value)
{
    gr_csv_add_number(csv, result->error ? NAN : value, POINT_DECIMALS);
}

static char *fixed_cells(const GrResult *result)
{
    double adjusted = 0;
    GR_EACH (const GrAdjustment, adjustment, result->adjustments)
        adjusted += adjustment->points;
    g_autofree char *time = result->received_at ? gr_time_format_utc(result->received_at) : NULL;

    GString *csv = g_string_new(NULL);
    gr_csv_add_text(csv, result->submission);
    bool has_total = gr_result_has_total(result);
    gr_csv_add_number(csv, has_total ? result->score : NAN, POINT_DECIMALS);
    gr_csv_add_number(csv, has_total ? result->max_score : NAN, POINT_DECIMALS);
    gr_csv_add_number(csv, gr_result_percent(result), PERCENT_DECIMALS);
    gr_csv_add_text(csv, result->error ? "error" : "graded");
    add_if_graded(csv, result, result->days_late);
    add_if_graded(csv, result, adjusted);
    gr_csv_add_text(csv, time);
    add_if_graded(csv, result, result->hidden_rows);
    gr_csv_add_text(csv, result->error);
    return g_string_free(csv, FALSE);
}

static void begin(GrReport *report)
{
    Table *table = report->state = g_new(Table, 1);
    *table = (Table){
        .header = g_string_new(NULL),
        .titles = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .columns = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .lines = g_ptr_array_new_with_free_func(line_free),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(fixed_columns); i++)
        add_title(table, fixed_columns[i], 1);
}

static void each(GrReport *report, const GrResult *result)
{
    Table *table = report->state;
    Line *line = g_new(Line, 1);
    const GrAttention *attention = report->options.attention;
    *line = (Line){fixed_cells(result),
                   attention ? g_hash_table_lookup(attention->credited, result->submission) : NULL,
                   test_scores(table, result)};
    g_ptr_array_add(table->lines, line);
}

/* A group's members share each cell, in the same order. */
static void add_people(GString *csv, void *const *people, guint count)
{
    for (size_t column = 0; column < G_N_ELEMENTS(roster_columns); column++) {
        g_autoptr(GString) cell = g_string_new(NULL);
        bool has_text = false;
        for (guint i = 0; i < count; i++) {
            const char *text = gr_person_key(people[i], roster_columns[column].key);
            g_string_append_printf(cell, "%s%s", i > 0 ? "; " : "", text ? text : "");
            has_text = has_text || text;
        }
        gr_csv_add_text(csv, has_text ? cell->str : NULL);
    }
}

static void add_non_submitters(GString *csv, const Table *table, const GPtrArray *people)
{
    for (guint i = 0; i < people->len; i++) {
        for (size_t column = 0; column < G_N_ELEMENTS(fixed_columns); column++)
            gr_csv_add_text(csv, g_str_equal(fixed_columns[column], "status") ? "missing" : NULL);
        for (guint column = 0; column < g_hash_table_size(table->columns); column++)
            gr_csv_add_text(csv, NULL);
        add_people(csv, &people->pdata[i], 1);
        gr_csv_end_row(csv);
    }
}

static void end(GrReport *report)
{
    Table *table = report->state;
    const GrAttention *attention = report->options.attention;
    for (size_t i = 0; attention && i < G_N_ELEMENTS(roster_columns); i++)
        add_title(table, roster_columns[i].title, 1);
    g_string_append(report->out, table->header->str);
    gr_csv_end_row(report->out);
    GR_EACH (const Line, line, table->lines) {
        g_string_append(report->out, line->fixed_cells);
        for (guint i = 0; i < g_hash_table_size(table->columns); i++) {
            double score = i < line->scores->len ? g_array_index(line->scores, double, i) : NAN;
            gr_csv_add_number(report->out, score, POINT_DECIMALS);
        }
        if (attention)
            add_people(report->out, line->people ? line->people->pdata : NULL,
                       line->people ? line->people->len : 0);
        gr_csv_end_row(report->out);
    }
    if (attention)
        add_non_submitters(report->out, table, attention->non_submitters);
}

const GrWriter gr_csv_writer = {
    .name = "csv", .begin = begin, .each = each, .end = end, .free_state = table_free};
