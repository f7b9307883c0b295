#include "formats/classroom50/spec.h"

#include "base/text.h"
#include "formats/classroom50/layout.h"

#include <string.h>

#define MAX_TESTS 100
#define MAX_NAME_BYTES 100
#define MAX_POINTS 1000
#define MAX_TIMEOUT_S 600
#define DEFAULT_TIMEOUT_S 10

/* Each is indexed by its enum. */
static const char *const type_names[] = {"io", "run", "python", NULL};
static const char *const comparison_names[] = {"exact", "included", "regex", NULL};
static const char *const disclosure_names[] = {"full", "actual-only", "none", NULL};

static const char *const display_keys[] = {"failure-details", "show-output", "show-command", NULL};
static const char *const test_keys[] = {
    "name",
    "type",
    "run",
    "setup",
    "points",
    "timeout",
    "comparison",
    "input",
    "input-file",
    "expected",
    "expected-file",
    "exit-code",
    "failure-details",
    "show-output",
    "show-command",
    NULL,
};
static const struct {
    const char *key;
    GrSpecType type;
} keys_of_one_type[] = {
    {"comparison", GR_SPEC_IO}, {"input", GR_SPEC_IO},         {"input-file", GR_SPEC_IO},
    {"expected", GR_SPEC_IO},   {"expected-file", GR_SPEC_IO}, {"exit-code", GR_SPEC_RUN},
};

static void free_spec(void *data)
{
    GrTestSpec *spec = data;
    g_clear_pointer(&spec->input, g_bytes_unref);
    g_clear_pointer(&spec->expected, g_bytes_unref);
    g_free(spec);
}

/* Null and the empty string both count as absent. */
static bool is_given(const GrNode *node)
{
    const json_t *value = gr_node_json(node);
    return gr_node_is_set(node) && !(json_is_string(value) && json_string_length(value) == 0);
}

static bool require_given(const GrNode *node, GError **error)
{
    return gr_node_require(node, error) &&
           (is_given(node) || gr_node_fail(node, error, "must not be empty"));
}

static bool read_text(const GrNode *node, const char **out, GError **error)
{
    return !is_given(node) || gr_node_text(node, out, error);
}

static bool read_bytes(const GrNode *node, GBytes **out, GError **error)
{
    return !is_given(node) || gr_node_bytes(node, out, error);
}

static bool read_count(const GrNode *node, gint64 max, gint64 *out, GError **error)
{
    if (json_is_null(gr_node_json(node)))
        return gr_node_fail(node, error, "must be a whole number, not null");
    return gr_node_integer(node, 0, max, out, error);
}

static bool read_name(const GrNode *test, GrTestSpec *spec, GError **error)
{
    const GrNode *node = gr_node_get(test, "name");
    if (!require_given(node, error) || !gr_node_text(node, &spec->name, error))
        return false;
    if (strlen(spec->name) > MAX_NAME_BYTES)
        return gr_node_fail(node, error, "is longer than %d bytes", MAX_NAME_BYTES);
    for (const char *byte = spec->name; *byte; byte++) {
        if (g_ascii_iscntrl(*byte))
            return gr_node_fail(node, error, "holds a control character, such as a tab");
    }
    return true;
}

static bool read_type(const GrNode *test, GrTestSpec *spec, GError **error)
{
    const GrNode *node = gr_node_get(test, "type");
    int type = 0;
    if (!gr_node_require(node, error) || !gr_node_choice(node, type_names, &type, error))
        return false;
    spec->type = type;
    for (size_t i = 0; i < G_N_ELEMENTS(keys_of_one_type); i++) {
        const GrNode *key = gr_node_get(test, keys_of_one_type[i].key);
        if (is_given(key) && spec->type != keys_of_one_type[i].type)
            return gr_node_fail(key, error, "is only for tests of type '%s', and this one is '%s'",
                                type_names[keys_of_one_type[i].type], type_names[type]);
    }
    return true;
}

static bool read_display(const GrNode *map, GrTestSpec *spec, GError **error)
{
    const GrNode *details = gr_node_get(map, "failure-details");
    int disclosure = (int)spec->disclosure;
    if (is_given(details) && !gr_node_choice(details, disclosure_names, &disclosure, error))
        return false;
    spec->disclosure = disclosure;
    return gr_node_bool(gr_node_get(map, "show-output"), &spec->shows_output, error) &&
           gr_node_bool(gr_node_get(map, "show-command"), &spec->shows_command, error);
}

static bool read_io(const GrNode *test, GrTestSpec *spec, GError **error)
{
    const GrNode *node = gr_node_get(test, "comparison");
    int comparison = 0;
    if (!is_given(node))
        return gr_node_fail(node, error, "an io test needs one: exact, included or regex");
    if (!gr_node_choice(node, comparison_names, &comparison, error) ||
        !read_bytes(gr_node_get(test, "input"), &spec->input, error) ||
        !read_text(gr_node_get(test, "input-file"), &spec->input_file, error) ||
        !read_bytes(gr_node_get(test, "expected"), &spec->expected, error) ||
        !read_text(gr_node_get(test, "expected-file"), &spec->expected_file, error))
        return false;
    spec->comparison = comparison;
    if (spec->input && spec->input_file)
        return gr_node_fail(test, error, "give 'input' or 'input-file', not both");
    if (spec->expected && spec->expected_file)
        return gr_node_fail(test, error, "give 'expected' or 'expected-file', not both");
    if (!spec->expected && !spec->expected_file && spec->comparison != GR_SPEC_EXACT)
        return gr_node_fail(test, error,
                            "'%s' needs 'expected' or 'expected-file', or any output would pass",
                            comparison_names[comparison]);
    return true;
}

static bool read_spec(const GrNode *test, GrTestSpec *spec, GError **error)
{
    const char *label = json_string_value(gr_node_json(gr_node_get(test, "name")));
    if (label && *label) {
        g_autofree char *line = gr_text_line(label);
        gr_node_label(test, "test '%s'", line);
    }
    const GrNode *run = gr_node_get(test, "run");
    if (!gr_node_require(test, error) || !gr_node_check_map(test, test_keys, error) ||
        !read_name(test, spec, error) || !read_type(test, spec, error) ||
        !require_given(run, error) || !gr_node_text(run, &spec->run, error) ||
        !read_text(gr_node_get(test, "setup"), &spec->setup, error) ||
        !read_count(gr_node_get(test, "points"), MAX_POINTS, &spec->points, error) ||
        !read_count(gr_node_get(test, "timeout"), MAX_TIMEOUT_S, &spec->timeout_s, error) ||
        !gr_node_integer(gr_node_get(test, "exit-code"), 0, 255, &spec->exit_code, error) ||
        !read_display(test, spec, error))
        return false;
    if (spec->timeout_s == 0)
        spec->timeout_s = DEFAULT_TIMEOUT_S;
    return spec->type != GR_SPEC_IO || read_io(test, spec, error);
}

GPtrArray *gr_classroom50_read_specs(const GrNode *tests, const GrNode *defaults, GError **error)
{
    GrTestSpec blank = {0};
    if (!gr_node_check_list(tests, error) || !gr_node_check_map(defaults, display_keys, error) ||
        !read_display(defaults, &blank, error))
        return NULL;
    if (gr_node_length(tests) > MAX_TESTS) {
        gr_node_fail(tests, error, "has %zu tests, and Classroom 50 allows %d",
                     gr_node_length(tests), MAX_TESTS);
        return NULL;
    }

    g_autoptr(GPtrArray) specs = g_ptr_array_new_with_free_func(free_spec);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < gr_node_length(tests); i++) {
        const GrNode *test = gr_node_at(tests, i);
        GrTestSpec *spec = g_memdup2(&blank, sizeof blank);
        g_ptr_array_add(specs, spec);
        if (!read_spec(test, spec, error))
            return NULL;
        if (!g_hash_table_add(names, (char *)spec->name)) {
            gr_node_fail(gr_node_get(test, "name"), error,
                         "duplicate name: each test needs its own");
            return NULL;
        }
    }
    return g_steal_pointer(&specs);
}

GPtrArray *gr_classroom50_read_spec_file(const GrNode *root, GError **error)
{
    bool is_bare = json_is_array(gr_node_json(root));
    if (!is_bare && !gr_classroom50_check_schema(root, "classroom50/tests/v1", error))
        return NULL;
    const GrNode *tests = is_bare ? root : gr_node_get(root, "tests");
    if (!gr_node_check_list(tests, error))
        return NULL;
    if (gr_node_length(tests) == 0) {
        gr_node_fail(tests, error, "there are no tests");
        return NULL;
    }
    return gr_classroom50_read_specs(tests, gr_node_get(root, "defaults"), error);
}
