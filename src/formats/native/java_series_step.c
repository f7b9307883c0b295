/* The `xquery` and `jdbc` keys, whose expected results come from running the solution. */
#include "base/list.h"
#include "formats/native/reader.h"
#include "runners/jdbc.h"
#include "runners/xquery.h"

/* What both keys start from. */
typedef struct {
    GrNativeReader *reader;
    const GrNode *node;
    GrStep *plain; /* what the keys that every test has ask for */
    const GrTree *solution;
    GrTree *data;
    GPtrArray *texts, *lists; /* own what the tests borrow */
} Reading;

static void clear_reading(Reading *reading)
{
    gr_step_free(reading->plain);
    gr_tree_unref(reading->data);
    g_ptr_array_unref(reading->texts);
    g_ptr_array_unref(reading->lists);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, clear_reading)

static Reading start_reading(GrNativeReader *reader, const GrNativeTest *test, const char *key)
{
    return (Reading){.reader = reader,
                     .node = gr_fields_get(&test->fields, key),
                     .plain = gr_step_new(test->name, ""),
                     .data = gr_tree_new(),
                     .texts = g_ptr_array_new_with_free_func(g_free),
                     .lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev)};
}

static const char *hold(Reading *reading, char *take_text)
{
    g_ptr_array_add(reading->texts, take_text);
    return take_text;
}

static bool read_common(Reading *reading, const GrNativeTest *test, const char *const *keys,
                        GrTree *files, GError **error)
{
    GrNativeReader *reader = reading->reader;
    if (!gr_node_check_map(reading->node, keys, error) ||
        !gr_native_set_up_step(reader, test, reading->plain, files, error))
        return false;
    const char *written = NULL;
    if (!reader->solution || !gr_fields_words(reader->solution, &written, NULL))
        return gr_node_fail(reading->node, error,
                            "needs 'solution' at the top: the folder that gives the right results");
    g_autofree char *path = gr_source_plain_path(reader->solution, written, error);
    reading->solution =
        path ? gr_source_folder(reader->source, reader->solution, path, error) : NULL;
    return reading->solution;
}

/* Puts the teacher's file among the data, and returns its plain path. */
static const char *add_data(Reading *reading, const GrNode *node, const char *written,
                            GError **error)
{
    const char *path = hold(reading, gr_source_plain_path(node, written, error));
    const GrEntry *entry = path ? gr_source_file(reading->reader->source, node, path, error) : NULL;
    if (entry)
        gr_tree_add(reading->data, path, entry);
    return entry ? path : NULL;
}

/* Leaves `*path` as it is when the key is not set. */
static bool read_file(Reading *reading, const char *key, const char **path, GError **error)
{
    const GrNode *node = gr_node_get(reading->node, key);
    const char *written = NULL;
    return gr_fields_words(node, &written, error) &&
           (!written || (*path = add_data(reading, node, written, error)));
}

/* Returns at least one text. */
static const char *const *read_list(Reading *reading, const GrNode *node, GError **error)
{
    GStrv list = NULL;
    if (!gr_node_require(node, error) || !gr_node_texts(node, &list, error))
        return NULL;
    g_ptr_array_add(reading->lists, list);
    return (list && *list) || gr_node_fail(node, error, "must not be empty")
               ? (const char *const *)list
               : NULL;
}

/* The runner sets the step's limits, from the time that the teacher gives each case. */
static bool adopt(Reading *reading, GrNativeTest *test, GrStep *step, GError **error)
{
    if (!step)
        return gr_node_blame(reading->node, error);
    GPtrArray *steps = reading->reader->phase->steps;
    g_ptr_array_add(test->steps, g_ptr_array_steal_index(steps, steps->len - 1));
    GrStep *plain = reading->plain;
    step->setup = g_steal_pointer(&plain->setup);
    step->files = g_steal_pointer(&plain->files);
    step->disclosure = plain->disclosure;
    step->repeats = plain->repeats;
    for (char **pair = plain->environment; pair && *pair; pair++) {
        g_auto(GStrv) halves = g_strsplit(*pair, "=", 2);
        step->environment = g_environ_setenv(step->environment, halves[0], halves[1], false);
    }
    return true;
}

/* An entry of `datasets` is one file, or a list of those that a query gets together. A dataset may
 * name a DTD beside it. */
static const char *const *read_documents(Reading *reading, const GrNode *node, GError **error)
{
    char **paths = (char **)read_list(reading, node, error);
    for (char **path = paths; path && *path; path++) {
        const char *plain = add_data(reading, node, *path, error);
        if (!plain)
            return NULL;
        g_free(*path);
        *path = g_strdup(plain);
        const char *slash = strrchr(plain, '/');
        g_autofree char *glob =
            g_strdup_printf("%.*s*.dtd", slash ? (int)(slash - plain) + 1 : 0, plain);
        g_autoptr(GPtrArray) dtds = gr_source_glob(reading->reader->source, glob);
        GR_EACH (const char, dtd, dtds) {
            if (!add_data(reading, node, dtd, error))
                return NULL;
        }
    }
    return (const char *const *)paths;
}

static bool list_queries(Reading *reading, GrXqueryTest like, GArray *tests, GError **error)
{
    const GrNode *node = gr_node_get(reading->node, "queries");
    const GrNode *datasets = gr_node_get(reading->node, "datasets");
    const char *const *queries = read_list(reading, node, error);
    size_t count = gr_node_length(datasets);
    for (const char *const *query = queries; query && *query; query++) {
        if (!(like.query = hold(reading, gr_source_plain_path(node, *query, error))))
            return false;
        for (size_t i = 0; i < MAX(count, 1); i++) {
            like.datasets =
                read_documents(reading, count ? gr_node_at(datasets, i) : datasets, error);
            if (!like.datasets)
                return false;
            g_autofree char *names = g_strjoinv(", ", (char **)like.datasets);
            like.name = hold(reading, g_strconcat(like.query, " on ", names, NULL));
            g_array_append_val(tests, like);
        }
    }
    return queries;
}

bool gr_native_add_xquery(GrNativeReader *reader, GrNativeTest *test, GrTree *files, GError **error)
{
    static const char *const keys[] = {"queries", "datasets", "dtd", "root", NULL};
    g_auto(Reading) reading = start_reading(reader, test, "xquery");
    g_autoptr(GArray) tests = g_array_new(false, false, sizeof(GrXqueryTest));
    GrXqueryTest like = {0};
    if (!read_common(&reading, test, keys, files, error) ||
        !read_file(&reading, "dtd", &like.dtd, error) ||
        !gr_fields_words(gr_node_get(reading.node, "root"), &like.root, error) ||
        !list_queries(&reading, like, tests, error))
        return false;
    GrXquery xquery = {.name = test->name,
                       .tests = (const GrXqueryTest *)tests->data,
                       .count = tests->len,
                       .solution = reading.solution,
                       .data = reading.data,
                       .test_time_ms = reading.plain->limits.time_ms};
    return adopt(&reading, test,
                 gr_xquery_add_step(reader->assignment, reader->phase, &xquery, error), error);
}

/* Puts the files of `key` in `given`, under their base names. Returns the last one's class. */
static const char *give_classes(Reading *reading, const char *key, GrTree *given, GError **error)
{
    const GrNode *node = gr_node_get(reading->node, key);
    const char *name = NULL;
    for (const char *const *each = read_list(reading, node, error); each && *each; each++) {
        g_autofree char *path = gr_source_plain_path(node, *each, error);
        const GrEntry *entry =
            path ? gr_source_file(reading->reader->source, node, path, error) : NULL;
        if (!entry || !(g_str_has_suffix(path, ".java") ||
                        gr_node_fail(node, error, "'%s' must be a .java file", path)))
            return NULL;
        g_autofree char *file = g_path_get_basename(path);
        gr_tree_add(given, file, entry);
        name = hold(reading, g_strndup(file, strlen(file) - strlen(".java")));
    }
    return name;
}

/* Leaves `*list` as it is when the key is not set. */
static bool read_optional_list(Reading *reading, const char *key, const char *const **list,
                               GError **error)
{
    const GrNode *node = gr_node_get(reading->node, key);
    return !gr_node_is_set(node) || (*list = read_list(reading, node, error));
}

static bool list_calls(Reading *reading, GArray *tests, GError **error)
{
    const GrNode *node = gr_node_get(reading->node, "datasets");
    const char *const *calls = read_list(reading, gr_node_get(reading->node, "calls"), error);
    const char *const *datasets = NULL;
    GrJdbcTest like = {0};
    if (!calls || !read_optional_list(reading, "datasets", &datasets, error) ||
        !read_optional_list(reading, "tables", &like.tables, error) ||
        !gr_node_bool(gr_node_get(reading->node, "ordered"), &like.is_ordered, error))
        return false;
    for (; *calls; calls++) {
        like.name = like.call = *calls;
        if (!datasets)
            g_array_append_val(tests, like);
        for (const char *const *dataset = datasets; dataset && *dataset; dataset++) {
            if (!(like.dataset = add_data(reading, node, *dataset, error)))
                return false;
            like.name = hold(reading, g_strconcat(like.call, " on ", like.dataset, NULL));
            g_array_append_val(tests, like);
        }
    }
    return true;
}

bool gr_native_add_jdbc(GrNativeReader *reader, GrNativeTest *test, GrTree *files, GError **error)
{
    static const char *const keys[] = {"calls",    "classes", "inputs",  "schema", "schema_name",
                                       "datasets", "tables",  "ordered", NULL};
    g_auto(Reading) reading = start_reading(reader, test, "jdbc");
    g_autoptr(GArray) tests = g_array_new(false, false, sizeof(GrJdbcTest));
    g_autoptr(GrTree) given = gr_tree_new();
    GrJdbc jdbc = {.name = test->name, .given = given, .data = reading.data};
    if (!read_common(&reading, test, keys, files, error) ||
        !gr_node_require(gr_node_get(reading.node, "schema"), error) ||
        !read_file(&reading, "schema", &jdbc.schema, error) ||
        !gr_fields_words(gr_node_get(reading.node, "schema_name"), &jdbc.schema_name, error) ||
        !give_classes(&reading, "classes", given, error) || !list_calls(&reading, tests, error))
        return false;
    if (gr_node_is_set(gr_node_get(reading.node, "inputs")) &&
        !(jdbc.inputs = give_classes(&reading, "inputs", given, error)))
        return false;
    jdbc.tests = (const GrJdbcTest *)tests->data;
    jdbc.count = tests->len;
    jdbc.solution = reading.solution;
    jdbc.test_time_ms = reading.plain->limits.time_ms;
    return adopt(&reading, test, gr_jdbc_add_step(reader->assignment, reader->phase, &jdbc, error),
                 error);
}
