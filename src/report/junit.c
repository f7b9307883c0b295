/* JUnit XML: a test suite per submission. */
#include "base/list.h"
#include "base/text.h"
#include "report/wording.h"
#include "report/writer.h"

static const char *const elements[] = {
    [GR_STATUS_PASS] = "system-out", [GR_STATUS_PARTIAL] = "failure",
    [GR_STATUS_FAIL] = "failure",    [GR_STATUS_ERROR] = "error",
    [GR_STATUS_TIMEOUT] = "failure", [GR_STATUS_SKIPPED] = "skipped",
};

static void put_attribute(GString *out, const char *name, const char *value)
{
    g_autofree char *line = gr_text_line(value);
    g_autofree char *escaped = g_markup_escape_text(line, -1);
    g_string_append_printf(out, " %s=\"%s\"", name, escaped);
}

/* `message` may be NULL. */
static void put_element(GString *out, int indent, const char *name, const char *message,
                        const char *text)
{
    g_autofree char *printable = gr_text_printable(text, -1);
    g_autofree char *escaped = g_markup_escape_text(printable, -1);
    g_string_append_printf(out, "%*s<%s", indent, "", name);
    if (message)
        put_attribute(out, "message", message);
    g_string_append_printf(out, ">%s</%s>\n", escaped, name);
}

/* `part` may be NULL. */
static void put_properties(GString *out, int indent, double score, double max_score,
                           const char *part)
{
    g_autofree char *earned = gr_text_number(score, 6);
    g_autofree char *possible = gr_text_number(max_score, 6);
    g_string_append_printf(out,
                           "%*s<properties><property name=\"score\" value=\"%s\"/>"
                           "<property name=\"max_score\" value=\"%s\"/>",
                           indent, "", earned, possible);
    if (part) {
        g_string_append(out, "<property name=\"part\"");
        put_attribute(out, "value", part);
        g_string_append(out, "/>");
    }
    g_string_append(out, "</properties>\n");
}

static void open_case(GString *out, const GrResult *result, const char *name, gint64 time_ms)
{
    g_string_append(out, "    <testcase");
    put_attribute(out, "name", name);
    put_attribute(out, "classname", result->submission);
    g_string_append_printf(out, " time=\"%.3f\">\n", (double)time_ms / 1000);
}

static void put_row(GString *out, const GrResult *result, const GrRow *row)
{
    g_autofree char *text = gr_say_row(row);
    const char *summary = row->feedback.summary;
    open_case(out, result, row->name, row->time_ms);
    put_properties(out, 6, row->score, row->max_score, row->part);
    if (row->status != GR_STATUS_PASS)
        put_element(out, 6, elements[row->status], summary ? summary : gr_status_names[row->status],
                    text);
    else if (*text)
        put_element(out, 6, elements[row->status], NULL, text);
    g_string_append(out, "    </testcase>\n");
}

static void open_suite(GString *out, const GrResult *result)
{
    guint ungraded = result->error ? 1 : 0, failures = 0;
    gint64 time_ms = 0;
    GR_EACH (const GrRow, row, result->rows) {
        failures += g_str_equal(elements[row->status], "failure");
        time_ms += row->time_ms;
    }
    g_string_append(out, "  <testsuite");
    put_attribute(out, "name", result->submission);
    g_string_append_printf(
        out, " tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\" time=\"%.3f\">\n",
        result->rows->len + ungraded, failures,
        gr_result_count_status(result, GR_STATUS_ERROR) + ungraded,
        gr_result_count_status(result, GR_STATUS_SKIPPED), (double)time_ms / 1000);
}

static void put_remarks(GString *out, const GrResult *result)
{
    g_auto(GrFeedback) whole = {0};
    gr_feedback_init(&whole);
    gr_feedback_merge(&whole, &result->feedback);
    gr_say_annotations(result, &whole);
    g_autofree char *feedback = gr_feedback_to_text(&whole);
    g_autoptr(GString) text = g_string_new(g_strchomp(feedback));
    g_autoptr(GPtrArray) remarks = gr_say_remarks(result);
    GR_EACH (const char, remark, remarks)
        g_string_append_printf(text, "%s%s", text->len > 0 ? "\n" : "", remark);
    if (text->len > 0)
        put_element(out, 4, "system-out", NULL, text->str);
}

static void begin(GrReport *report)
{
    g_string_append(report->out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites");
    put_attribute(report->out, "name", report->options.assignment);
    g_string_append(report->out, ">\n");
}

static void each(GrReport *report, const GrResult *result)
{
    GString *out = report->out;
    open_suite(out, result);
    if (result->error) {
        /* An empty suite would show as a success. */
        open_case(out, result, "not graded", 0);
        put_element(out, 6, "error", result->error, result->error);
        g_string_append(out, "    </testcase>\n");
    } else if (gr_result_has_total(result)) {
        put_properties(out, 4, result->score, result->max_score, NULL);
    }
    GR_EACH (const GrRow, row, result->rows)
        put_row(out, result, row);
    put_remarks(out, result);
    g_string_append(out, "  </testsuite>\n");
}

static void end(GrReport *report)
{
    g_string_append(report->out, "</testsuites>\n");
}

const GrWriter gr_junit_writer = {.name = "junit", .begin = begin, .each = each, .end = end};
