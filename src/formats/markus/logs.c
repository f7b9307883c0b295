/* The output.txt and errors.txt that the 2018 server kept of each run. */
#include "base/list.h"
#include "formats/markus/closing.h"
#include "formats/markus/write.h"

/* Says whether the step kept such a stream. */
static bool append_stream(GString *log, const GrOutcome *outcome, const char *name)
{
    if (!outcome->reported)
        return false;
    GR_EACH (const GrArtifact, stream, outcome->reported->artifacts) {
        size_t size = 0;
        const char *data = g_bytes_get_data(stream->content, &size);
        if (g_str_equal(stream->name, name)) {
            g_string_append_len(log, data, (gssize)size);
            return true;
        }
    }
    return false;
}

static void append_run(GString *output, GString *errors, const GrMarkusRun *run)
{
    g_string_append(output, "<test_script>\n");
    gr_markus_append_element(output, "file_name", run->name);
    g_string_append_printf(output, "<time>%" JSON_INTEGER_FORMAT "</time>\n",
                           json_integer_value(json_object_get(run->summary, "time")));
    bool is_raw = false;
    GR_EACH (const GrOutcome, outcome, run->outcomes) {
        is_raw |= append_stream(output, outcome, GR_MARKUS_OUTPUT_LOG);
        if (append_stream(errors, outcome, GR_MARKUS_ERROR_LOG))
            continue;
        g_autofree char *text = gr_feedback_to_text(&outcome->feedback);
        g_string_append(errors, text);
    }
    if (!is_raw)
        gr_markus_append_records(output, run->rows);
    g_string_append(output, "</test_script>\n");
}

static void attach(GrResult *result, const char *name, GString *take_log)
{
    g_autoptr(GBytes) content = g_string_free_to_bytes(take_log);
    if (g_bytes_get_size(content) > 0)
        gr_result_add_artifact(result, name, content)->staff_only = true;
}

void gr_markus_add_logs(const GPtrArray *runs, GrResult *result)
{
    GString *output = g_string_new("<testrun>\n"), *errors = g_string_new(NULL);
    GR_EACH (const GrMarkusRun, run, runs)
        append_run(output, errors, run);
    attach(result, GR_MARKUS_OUTPUT_LOG, g_string_append(output, "</testrun>\n"));
    attach(result, GR_MARKUS_ERROR_LOG, errors);
}
