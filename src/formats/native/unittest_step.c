/* The `unittest` key: the teacher's test files, run with a time limit for each test method. */
#include "base/list.h"
#include "formats/native/reader.h"
#include "runners/python.h"

#define WAITING_FILES "unittest_files"

enum {
    TIMEOUTS_ALLOWED = 5,
    START_MS = 10000,
    WATCHDOG_PROCESSES = 2,
};

static bool add_file(GrNativeReader *reader, const GrNode *node, const char *written,
                     const GrLayoutTarget *target, json_t *files, GError **error)
{
    g_autofree char *path = gr_source_plain_path(node, written, error);
    if (!path || !gr_source_file(reader->source, node, path, error))
        return false;
    if (!g_str_has_suffix(path, ".py"))
        return gr_node_fail(node, error, "'%s' must be a .py file", path);
    json_array_append_new(files, json_string(path));
    return gr_layout_copy(reader->layout, node, path, target, error);
}

bool gr_native_read_unittest(GrNativeReader *reader, const GrNativeTest *test, GrStep *step,
                             GError **error)
{
    const GrNode *node = gr_fields_get(&test->fields, "unittest");
    g_auto(GStrv) paths = NULL;
    if (!gr_node_texts(node, &paths, error))
        return false;
    if (!paths[0])
        return gr_node_fail(node, error, "must name at least one test file");
    json_t *files = json_array();
    step->runner = GR_RUNNER_CASES;
    step->data = json_pack("{so}", WAITING_FILES, files);
    GrLayoutTarget target = {.tree = step->files, .test = test->fields.own, .is_secret = true};
    for (char **path = paths; *path; path++) {
        if (!add_file(reader, node, *path, &target, files, error))
            return false;
    }
    return true;
}

static void finish_step(const GrNativeReader *reader, GrStep *step)
{
    json_auto_t *data = g_steal_pointer(&step->data);
    const json_t *waiting = json_object_get(data, WAITING_FILES);
    g_autofree const char **files = g_new0(const char *, json_array_size(waiting) + 1);
    for (size_t i = 0; i < json_array_size(waiting); i++)
        files[i] = json_string_value(json_array_get(waiting, i));
    g_autoptr(GrTree) teacher_files = gr_tree_copy(step->files);
    if (reader->phase->recipe.overlay)
        gr_tree_overlay(teacher_files, NULL, reader->phase->recipe.overlay);
    g_autofree char *submitted = gr_native_own_modules(reader->phase->recipe.require);
    g_auto(GStrv) modules = g_strsplit(submitted, ",", -1);

    GrPythonSuite suite = {.files = files,
                           .teacher_files = teacher_files,
                           .own_modules = (const char *const *)modules,
                           .test_time_ms = step->limits.time_ms};
    gr_python_set_up_step(step, &suite);
    step->at_once = 1;
    step->limits.time_ms = START_MS + TIMEOUTS_ALLOWED * step->limits.time_ms;
    step->limits.processes += WATCHDOG_PROCESSES;
}

void gr_native_finish_unittest(const GrNativeReader *reader)
{
    GR_EACH (GrStep, step, reader->phase->steps) {
        if (json_object_get(step->data, WAITING_FILES))
            finish_step(reader, step);
    }
}
