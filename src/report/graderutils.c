/* graderutils' feedback JSON, and the page and points lines that A+ takes from a grader. */
#include "base/config.h"
#include "base/quantity.h"
#include "base/template.h"
#include "base/text.h"
#include "formats/graderutils/output.h"
#include "formats/page.h"
#include "report/html_page.h"
#include "report/json.h"
#include "report/writer.h"

#define MAX_PAGE_BYTES ((size_t)9 * GR_MIB)

static void write_json(GrReport *report, const GrResult *result)
{
    GrOutputOptions options = {.is_student_view = report->options.is_student_view};
    g_autoptr(json_t) feedback = gr_graderutils_output(result, options);
    g_autofree char *line = json_dumps(feedback, JSON_REAL_PRECISION(15));
    gr_json_append_safely(report->out, line);
}

/* Whatever a page quotes, none of it reads as a points line. */
static GString *defuse(const char *html)
{
    g_autofree char *printable = gr_text_printable(html, -1);
    g_auto(GStrv) pieces = g_strsplit(g_strchomp(printable), "Points:", -1);
    GString *page = g_string_new(*pieces);
    for (size_t i = 1; *pieces && pieces[i]; i++) {
        bool is_label =
            g_str_has_suffix(pieces[i - 1], "Total") || g_str_has_suffix(pieces[i - 1], "Max");
        g_string_append(g_string_append(page, is_label ? "Points&#58;" : "Points:"), pieces[i]);
    }
    return page;
}

/* It needs no renderer. `text` may be NULL. */
static GString *plain_page(const GrReport *report, const char *text, bool is_too_large)
{
    g_autoptr(json_t) data =
        json_pack("{sb sb so}", "is_document", report->writer->page_shape == GR_SHAPE_DOCUMENT,
                  "is_too_large", is_too_large, "text", gr_html_text(text));
    g_autoptr(GString) html = g_string_new(NULL);
    gr_template_render(html, "plain", data);
    return defuse(html->str);
}

static GString *make_page(const GrReport *report, const GrResult *result)
{
    const char *html =
        gr_page_find(result, gr_writer_page(report->writer, report->options.is_student_view));
    g_autoptr(GString) page = html ? defuse(html) : NULL;
    if (page && page->len <= MAX_PAGE_BYTES)
        return g_steal_pointer(&page);
    GrReportOptions options = {.assignment = report->options.assignment,
                               .is_student_view = report->options.is_student_view};
    g_autofree char *text = gr_report_one(&gr_text_writer, &options, result);
    g_autoptr(GString) plain = plain_page(report, text, html != NULL);
    return plain->len <= MAX_PAGE_BYTES ? g_steal_pointer(&plain) : plain_page(report, NULL, true);
}

static void write_page(GrReport *report, const GrResult *result)
{
    g_autoptr(GString) page = make_page(report, result);
    g_autofree char *points = gr_graderutils_points_lines(result);
    g_string_append_printf(report->out, "%s\n%s", page->str, points);
}

const GrWriter gr_graderutils_writer = {.name = "graderutils", .each = write_json};
const GrWriter gr_aplus_writer = {
    .name = "aplus", .page_shape = GR_SHAPE_FRAGMENT, .each = write_page};
const GrWriter gr_aplus_document_writer = {
    .name = "aplus-document", .page_shape = GR_SHAPE_DOCUMENT, .each = write_page};
