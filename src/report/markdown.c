/* GitHub-flavoured Markdown. Others' text is escaped or fenced, and never starts a line. */
#include "base/list.h"
#include "base/text.h"
#include "report/wording.h"
#include "report/writer.h"

#include <string.h>

static void put_escaped(GString *out, const char *text)
{
    static const char *const replacements[G_MAXUINT8 + 1] = {
        ['<'] = "&lt;", ['>'] = "&gt;", ['&'] = "&amp;", ['\n'] = "<br>"};
    g_autofree char *printable = g_strchomp(gr_text_printable(text, -1));
    for (const char *at = printable; *at; at++) {
        const char *replacement = replacements[(guchar)*at];
        if (replacement)
            g_string_append(out, replacement);
        else if (strchr("\\`*_[]|~#$", *at))
            g_string_append_c(g_string_append_c(out, '\\'), *at);
        else
            g_string_append_c(out, *at);
    }
}

static void put(GString *out, const char *before, const char *text, const char *after)
{
    g_string_append(out, before);
    put_escaped(out, text);
    g_string_append(out, after);
}

static void put_detail(GString *out, const GrDetail *detail)
{
    g_autofree char *title = gr_say_detail_title(detail);
    g_autofree char *text = gr_text_printable(detail->text, -1);
    size_t longest = 2;
    for (const char *at = strchr(text, '`'); at; at = strchr(at, '`')) {
        size_t run = strspn(at, "`");
        longest = MAX(longest, run);
        at += run;
    }
    g_autofree char *fence = g_strnfill(longest + 1, '`');
    put(out, "**", title, "**\n\n");
    g_string_append_printf(out, "%s%s\n%s%s%s\n\n", fence,
                           detail->kind == GR_DETAIL_DIFF ? "diff" : "text", text,
                           g_str_has_suffix(text, "\n") ? "" : "\n", fence);
}

static void put_table(GString *out, const GrResult *result)
{
    const GPtrArray *rows = result->rows;
    const GrRow *previous = NULL;
    if (rows->len == 0)
        return;
    g_string_append(out, "| Test | Result | Points | Summary |\n|---|---|--:|---|\n");
    GR_EACH (const GrRow, row, rows) {
        g_autofree char *points = gr_say_points(row->score, row->max_score);
        g_autofree char *heading = gr_say_part(result, previous, row);
        previous = row;
        if (heading)
            put(out, "| **", heading, "** | | | |\n");
        put(out, "| ", row->name, " | ");
        g_string_append_printf(out, "%s | %s", gr_status_names[row->status], points);
        put(out, " | ", row->feedback.summary ? row->feedback.summary : "", " |\n");
    }
    g_string_append_c(out, '\n');
}

static void put_evidence(GString *out, const GrRow *row)
{
    if (row->feedback.details->len == 0 && !row->hint)
        return;
    put(out, "### ", row->name, "\n\n");
    GR_EACH (const GrDetail, detail, row->feedback.details)
        put_detail(out, detail);
    if (row->hint)
        put(out, "**Hint:** ", row->hint, "\n\n");
}

static void put_in_full(GString *out, const GrResult *result)
{
    g_autofree char *total = gr_say_total(result);
    put(out, "## ", result->assignment, ": ");
    put(out, "", result->submission, "\n\n");
    if (result->error)
        put(out, "**Not graded:** ", result->error, "\n\n");
    else
        put(out, "**Score:** ", total, "\n\n");

    if (result->feedback.summary)
        put(out, "**Summary:** ", result->feedback.summary, "\n\n");
    GR_EACH (const GrDetail, detail, result->feedback.details)
        put_detail(out, detail);
    put_table(out, result);

    g_auto(GrFeedback) annotations = {0};
    gr_feedback_init(&annotations);
    gr_say_annotations(result, &annotations);
    GR_EACH (const GrDetail, detail, annotations.details)
        put_detail(out, detail);

    g_autoptr(GPtrArray) remarks = gr_say_remarks(result);
    GR_EACH (const char, remark, remarks)
        put(out, "- ", remark, "\n");
    g_string_append(out, remarks->len > 0 ? "\n" : "");
    GR_EACH (const GrRow, row, result->rows)
        put_evidence(out, row);
}

static void put_in_brief(GString *out, const GrResult *result)
{
    g_autofree char *points = gr_say_score(result);
    g_autofree char *percent = gr_say_percent(gr_result_percent(result));
    g_autofree char *headline = gr_say_headline(result);
    put(out, "| ", result->submission, " | ");
    g_string_append_printf(out, "%s | %s", points, percent);
    put(out, " | ", headline, " |\n");
}

static bool is_brief(const GrReport *report)
{
    return report->options.is_class && !report->options.verbose;
}

static void begin(GrReport *report)
{
    if (is_brief(report))
        put(report->out, "## ", report->options.assignment,
            "\n\n| Submission | Score | Percent | Remarks |\n|---|--:|--:|---|\n");
}

static void each(GrReport *report, const GrResult *result)
{
    if (is_brief(report))
        put_in_brief(report->out, result);
    else
        put_in_full(report->out, result);
}

static void end(GrReport *report)
{
    if (!report->options.is_class)
        return;
    g_autofree char *summary = gr_tally_describe(report->tally);
    g_autofree char *ungraded = gr_tally_name_ungraded(report->tally);
    put(report->out, is_brief(report) ? "\n" : "## Class\n\n", summary, "\n");
    if (ungraded)
        put(report->out, "\n**Not graded:** ", ungraded, "\n");
}

const GrWriter gr_markdown_writer = {
    .name = "markdown", .alias = "md", .begin = begin, .each = each, .end = end};
