/* Results for a terminal. */
#include "base/text.h"
#include "base/list.h"
#include "report/wording.h"
#include "report/writer.h"

#include <string.h>

#define PLAIN ""
#define BOLD "1"
#define FAINT "2"
#define RED "31"
#define GREEN "32"
#define YELLOW "33"
#define CYAN "36"

enum {
    WIDEST_NAME = 48, /* a longer name pushes its own line out, not every line */
    POINTS_WIDTH = 10,
    ROW_INDENT = 6,
};

static const struct {
    const char *mark, *style;
} marks[] = {
    [GR_STATUS_PASS] = {"✓", GREEN},  [GR_STATUS_PARTIAL] = {"~", YELLOW},
    [GR_STATUS_FAIL] = {"✗", RED},    [GR_STATUS_ERROR] = {"!", RED},
    [GR_STATUS_TIMEOUT] = {"✗", RED}, [GR_STATUS_SKIPPED] = {"-", YELLOW},
};

static const char *const visibility_notes[] = {
    [GR_VISIBLE] = "",
    [GR_VISIBLE_AFTER_DUE] = "  shown after the due date",
    [GR_VISIBLE_AFTER_PUBLISHED] = "  shown once published",
    [GR_HIDDEN] = "  hidden from students",
};

/* All text but spacing goes out through here, so none of it can drive the terminal. */
static void put(GrReport *report, const char *style, const char *text)
{
    g_autofree char *safe = gr_text_printable(text, -1);
    if (report->options.colour && *style && *safe)
        g_string_append_printf(report->out, "\033[%sm%s\033[0m", style, safe);
    else
        g_string_append(report->out, safe);
}

static void put_spaces(GrReport *report, size_t count)
{
    g_string_append_printf(report->out, "%*s", (int)count, "");
}

static void end_line(GrReport *report)
{
    g_string_append_c(report->out, '\n');
}

static void put_name(GrReport *report, const char *style, const char *name, size_t width)
{
    g_autofree char *line = gr_text_line(name);
    size_t used = gr_name_width(name);
    width = MIN(width, WIDEST_NAME);
    put(report, style, line);
    put_spaces(report, used < width ? width - used : 0);
}

static GStrv split_lines(const char *text)
{
    g_autofree char *body = g_strndup(text, strlen(text) - (g_str_has_suffix(text, "\n") ? 1 : 0));
    return g_strsplit(body, "\n", -1);
}

static void put_labelled(GrReport *report, size_t indent, const char *style, const char *label,
                         const char *text)
{
    g_auto(GStrv) lines = split_lines(text);
    for (size_t i = 0; lines[i]; i++) {
        put_spaces(report, indent + (i > 0 ? strlen(label) : 0));
        put(report, style, i > 0 ? "" : label);
        put(report, PLAIN, lines[i]);
        end_line(report);
    }
}

static const char *diff_style(const char *line)
{
    switch (line[0]) {
    case '-':
        return RED;
    case '+':
        return GREEN;
    case '@':
        return CYAN;
    default:
        return PLAIN;
    }
}

/* The bar keeps what a program printed from passing for a line of the report. */
static void put_detail(GrReport *report, size_t indent, const GrDetail *detail)
{
    g_autofree char *title = gr_say_detail_title(detail);
    g_auto(GStrv) lines = split_lines(detail->text);
    put_spaces(report, indent);
    put(report, FAINT, title);
    put(report, FAINT, *detail->text ? ":" : ": (empty)");
    end_line(report);
    for (size_t i = 0; lines[i]; i++) {
        put_spaces(report, indent);
        put(report, FAINT, *lines[i] ? "│ " : "│");
        put(report, detail->kind == GR_DETAIL_DIFF ? diff_style(lines[i]) : PLAIN, lines[i]);
        end_line(report);
    }
}

static void put_feedback(GrReport *report, size_t indent, const char *style,
                         const GrFeedback *feedback)
{
    if (feedback->summary) {
        put_spaces(report, indent);
        put(report, style, feedback->summary);
        end_line(report);
    }
    GR_EACH (const GrDetail, detail, feedback->details)
        put_detail(report, indent, detail);
}

static void put_row_line(GrReport *report, const GrRow *row, size_t name_width)
{
    g_autofree char *points = gr_say_points(row->score, row->max_score);
    put_spaces(report, 2);
    put(report, marks[row->status].style, marks[row->status].mark);
    put_spaces(report, 1);
    put_name(report, row->status == GR_STATUS_PASS ? PLAIN : BOLD, row->name, name_width);
    put_spaces(report, 2);
    put(report, marks[row->status].style, points);
    put(report, FAINT, report->options.is_student_view ? "" : visibility_notes[row->visibility]);
    end_line(report);
}

/* How many rows from `first` on have the same feedback, which is then told once. */
static guint count_alike(const GPtrArray *rows, guint first)
{
    g_autofree char *text = gr_say_row(rows->pdata[first]);
    guint count = 1;
    for (; *text && first + count < rows->len; count++) {
        const GrRow *row = rows->pdata[first + count];
        g_autofree char *next = gr_say_row(row);
        if (!g_str_equal(text, next) || g_strcmp0(row->part, ((GrRow *)rows->pdata[first])->part))
            break;
    }
    return count;
}

static void put_heading(GrReport *report, const GrResult *result, guint index)
{
    const GrRow *previous = index > 0 ? result->rows->pdata[index - 1] : NULL;
    g_autofree char *heading = gr_say_part(result, previous, result->rows->pdata[index]);
    if (!heading)
        return;
    if (!g_str_has_suffix(report->out->str, "\n\n"))
        end_line(report);
    put(report, BOLD, heading);
    end_line(report);
}

static void put_rows(GrReport *report, const GrResult *result)
{
    const GPtrArray *rows = result->rows;
    size_t name_width = 0;
    GR_EACH (const GrRow, row, rows) {
        size_t width = gr_name_width(row->name);
        name_width = MAX(name_width, width);
    }
    for (guint first = 0, count = 0; first < rows->len; first += count) {
        const GrRow *row = rows->pdata[first];
        count = count_alike(rows, first);
        put_heading(report, result, first);
        for (guint i = first; i < first + count; i++)
            put_row_line(report, rows->pdata[i], name_width);

        size_t before = report->out->len;
        if (count > 1) {
            g_autofree char *lead = g_strdup_printf("For each of the %u tests above:", count);
            put_spaces(report, ROW_INDENT);
            put(report, FAINT, lead);
            end_line(report);
        }
        put_feedback(report, ROW_INDENT, PLAIN, &row->feedback);
        if (row->hint)
            put_labelled(report, ROW_INDENT, CYAN, "Hint: ", row->hint);
        if (report->out->len > before || first + count == rows->len)
            end_line(report);
    }
}

static const char *score_style(const GrResult *result)
{
    if (result->score >= result->max_score - 1e-9)
        return GREEN;
    return result->score > 0 ? YELLOW : RED;
}

static void put_in_full(GrReport *report, const GrResult *result)
{
    put_name(report, BOLD, result->assignment, 0);
    put(report, BOLD, ": ");
    put_name(report, BOLD, result->submission, 0);
    g_string_append(report->out, "\n\n");

    size_t before = report->out->len;
    put_feedback(report, 2, BOLD, &result->feedback);
    if (report->out->len > before)
        end_line(report);
    put_rows(report, result);

    g_auto(GrFeedback) annotations = {0};
    gr_feedback_init(&annotations);
    gr_say_annotations(result, &annotations);
    put_feedback(report, 2, PLAIN, &annotations);
    if (annotations.details->len > 0)
        end_line(report);

    g_autoptr(GPtrArray) remarks = gr_say_remarks(result);
    GR_EACH (const char, remark, remarks)
        put_labelled(report, 0, PLAIN, "", remark);
    if (result->error) {
        put_labelled(report, 0, RED, "Not graded: ", result->error);
        return;
    }
    g_autofree char *total = gr_say_total(result);
    put(report, BOLD, "Score: ");
    put(report, score_style(result), total);
    end_line(report);
}

static void put_in_brief(GrReport *report, const GrResult *result)
{
    g_autofree char *points = gr_say_score(result);
    g_autofree char *percent = gr_say_percent(gr_result_percent(result));
    g_autofree char *figures = g_strdup_printf("  %*s  %5s", POINTS_WIDTH, points, percent);
    g_autofree char *headline = gr_say_headline(result);
    put_name(report, PLAIN, result->submission, report->options.name_width);
    put(report, result->error ? RED : score_style(result), figures);
    put_spaces(report, *headline ? 2 : 0);
    put(report, PLAIN, headline);
    end_line(report);
}

static void each(GrReport *report, const GrResult *result)
{
    if (report->options.is_class && !report->options.verbose) {
        put_in_brief(report, result);
        return;
    }
    if (report->tally->count > 0)
        end_line(report);
    put_in_full(report, result);
}

static void end(GrReport *report)
{
    if (!report->options.is_class)
        return;
    g_autofree char *summary = gr_tally_describe(report->tally);
    g_autofree char *ungraded = gr_tally_name_ungraded(report->tally);
    g_autofree char *alarm = gr_shortage_alarm(report->options.shortage, report->tally);
    end_line(report);
    if (alarm)
        put_labelled(report, 0, RED, "DO NOT USE THESE SCORES: ", alarm);
    put(report, BOLD, summary);
    end_line(report);
    if (ungraded)
        put_labelled(report, 0, RED, "Not graded: ", ungraded);
}

const GrWriter gr_text_writer = {.name = "text", .each = each, .end = end};
