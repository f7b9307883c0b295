/* MarkUs's XML records of 2018, and today's JSON. In a class, each says whose it is. */
#include "base/config.h"
#include "formats/markus/write.h"
#include "report/json.h"
#include "report/writer.h"

static void begin_xml(GrReport *report)
{
    g_string_append(report->out, report->options.is_class ? "<testruns>\n" : "");
}

static void write_xml(GrReport *report, const GrResult *result)
{
    if (report->options.is_class) {
        g_string_append(report->out, "<testrun>\n");
        gr_markus_append_element(report->out, "submission", result->submission);
    }
    gr_markus_write_xml(report->out, result);
    g_string_append(report->out, report->options.is_class ? "</testrun>\n" : "");
}

static void end_xml(GrReport *report)
{
    g_string_append(report->out, report->options.is_class ? "</testruns>\n" : "");
}

static void write_json(GrReport *report, const GrResult *result)
{
    g_autoptr(json_t) object = gr_markus_write_json(result);
    if (report->options.is_class)
        json_object_set_new(object, "submission", json_string(result->submission));
    g_autofree char *line = json_dumps(object, JSON_REAL_PRECISION(15));
    gr_json_append_safely(report->out, line);
}

const GrWriter gr_markus_xml_writer = {
    .name = "markus-xml", .begin = begin_xml, .each = write_xml, .end = end_xml};
const GrWriter gr_markus_json_writer = {.name = "markus-json", .each = write_json};
