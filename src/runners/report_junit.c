#include "base/error.h"
#include "runners/report_file.h"

enum {
    MAX_DEPTH = 100,
    MAX_NAME_BYTES = 1000, /* a suite's name is repeated for each of its cases */
    MAX_SECONDS = 1000000,
};

static char *output_of(const xmlNode *verdict)
{
    g_autofree char *text = gr_xml_text(verdict);
    g_autofree char *message = gr_xml_attribute(verdict, "message");
    char *output = gr_report_excerpt(text);
    return output ? output : gr_report_excerpt(message);
}

static void add_case(const xmlNode *node, const char *suite, GrJunitNaming naming,
                     GrOutcome *outcome)
{
    g_autofree char *own = gr_xml_attribute(node, "name");
    g_autofree char *class = gr_xml_attribute(node, "classname");
    const char *prefix = (naming == GR_JUNIT_BY_CLASS && *class) || !*suite ? class : suite;
    g_autofree char *name =
        g_strdup_printf("%.*s%s%s", MAX_NAME_BYTES, prefix, *prefix ? "." : "", own);

    const xmlNode *failure = gr_xml_child(node, "failure");
    if (!failure)
        failure = gr_xml_child(node, "error");
    const xmlNode *skip = gr_xml_child(node, "skipped");
    /* GoogleTest marks a disabled test only by this attribute. */
    g_autofree char *mark = gr_xml_attribute(node, "status");
    GrStatus status = failure                               ? GR_STATUS_FAIL
                      : skip || g_str_equal(mark, "notrun") ? GR_STATUS_SKIPPED
                                                            : GR_STATUS_PASS;
    GrCase *item = gr_outcome_add_case(outcome, name, status);
    item->output = output_of(failure ? failure : skip);

    g_autofree char *time = gr_xml_attribute(node, "time");
    double seconds = g_ascii_strtod(time, NULL);
    if (seconds > 0 && seconds < MAX_SECONDS)
        item->time_ms = (gint64)(seconds * 1000);
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_DEPTH
static bool add_suite(const xmlNode *suite, int depth, GrJunitNaming naming, GrOutcome *outcome)
{
    if (depth > MAX_DEPTH)
        return false;
    g_autofree char *name = gr_xml_attribute(suite, "name");
    for (const xmlNode *node = suite->children; node; node = node->next) {
        if (gr_xml_is(node, "testcase"))
            add_case(node, name, naming, outcome);
        else if (gr_xml_is(node, "testsuite") && !add_suite(node, depth + 1, naming, outcome))
            return false;
    }
    return true;
}

bool gr_junit_xml_read(GBytes *report, GrJunitNaming naming, GrOutcome *outcome, GError **error)
{
    g_autoptr(xmlDoc) document = gr_report_parse_xml(report, "testsuite", "testsuites", error);
    if (!document)
        return false;
    guint before = outcome->cases->len;
    if (add_suite(xmlDocGetRootElement(document), 0, naming, outcome))
        return true;
    g_ptr_array_set_size(outcome->cases, (int)before);
    return gr_fail(error, GR_ERROR_INPUT, "its suites are nested more than %d deep", MAX_DEPTH);
}
