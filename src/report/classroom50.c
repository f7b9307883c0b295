/* Classroom 50's result.json and Release body, one after another for several submissions. */
#include "formats/classroom50/classroom50.h"

#include "base/text.h"
#include "report/json.h"
#include "report/writer.h"

static void each_result(GrReport *report, const GrResult *result)
{
    g_autofree char *json = gr_classroom50_write_result(result);
    gr_json_append_safely(report->out, json);
}

static void each_release(GrReport *report, const GrResult *result)
{
    g_autofree char *body = gr_classroom50_write_release(result);
    g_autofree char *printable = gr_text_printable(body, -1);
    g_string_append_printf(report->out, "%s%s%s", report->tally->count > 0 ? "\n" : "", printable,
                           g_str_has_suffix(printable, "\n") ? "" : "\n");
}

const GrWriter gr_classroom50_writer = {
    .name = "classroom50", .alias = "result.json", .each = each_result};
const GrWriter gr_release_writer = {
    .name = "release", .is_for_students = true, .each = each_release};
