/* Feedback files are taken straight after their group, as the next may write the same names. */
#include "base/list.h"
#include "formats/markus/closing.h"

static bool read_files(const GrStep *step, const GrObservation *observation, GrOutcome *outcome,
                       G_GNUC_UNUSED GError **error)
{
    for (char **path = step->captures; *path; path++) {
        const GrCapture *file = g_hash_table_lookup(observation->captures, *path);
        g_autofree char *name = g_path_get_basename(*path);
        if (file && file->content)
            gr_result_add_artifact(gr_markus_report(outcome), name, file->content);
        else
            gr_notices_add(outcome->notices, "The feedback file %s %s.", *path,
                           file ? file->problem : GR_CAPTURE_ABSENT);
    }
    outcome->status = GR_STATUS_PASS;
    return true;
}

static GrStep *make_step(const json_t *paths)
{
    GrStep *step = gr_step_new("Feedback files", "true");
    step->runner = GR_RUNNER_CASES;
    step->read_cases = read_files;
    step->is_aside = step->report_decides = true;
    step->captures = g_new0(char *, json_array_size(paths) + 1);
    for (size_t i = 0; i < json_array_size(paths); i++)
        step->captures[i] = g_strdup(json_string_value(json_array_get(paths, i)));
    return step;
}

void gr_markus_collect_feedback(GrAssignment *assignment, GrPhase *phase)
{
    json_t *group = NULL;
    size_t index = 0;
    int added = 0;
    json_array_foreach (json_object_get(assignment->format_data, "groups"), index, group) {
        json_t *first = json_object_get(group, "first_step");
        json_t *end = json_object_get(group, "end_step");
        json_integer_set(first, json_integer_value(first) + added);
        json_integer_set(end, json_integer_value(end) + added);
        const json_t *paths = json_object_get(group, "feedback_files");
        if (json_array_size(paths) == 0)
            continue;
        g_ptr_array_insert(phase->steps, (int)json_integer_value(end), make_step(paths));
        added++;
    }
}

void gr_markus_attach_feedback(const GrMarkusRun *run, const GrOutcome *collected, GrResult *result)
{
    if (!collected->reported)
        return;
    json_t *files = json_array();
    GR_EACH (const GrArtifact, file, collected->reported->artifacts) {
        gr_result_add_artifact(result, file->name, file->content);
        size_t size = 0;
        const char *data = g_bytes_get_data(file->content, &size);
        bool is_text = size == 0 || g_utf8_validate_len(data, size, NULL);
        json_array_append_new(files,
                              json_pack("{s:s, s:s, s:s, s:i}", "filename", file->name, "mime_type",
                                        is_text ? "text/plain" : "application/octet-stream",
                                        "compression", "gzip", "id", (int)result->artifacts->len));
    }
    json_object_set_new(run->summary, "feedback", files);
}
