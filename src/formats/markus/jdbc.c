/* The 2018 jdbc tester: points for the return value, and then for each table. */
#include "runners/jdbc.h"
#include "base/list.h"
#include "formats/markus/tester.h"

#define MAX_POINTS 1e6
#define VALUE_KEY "JAVA"
#define INPUTS "MarkusJDBCTest"

static void add_row(GrOutcome *outcome, const GrCase *item, json_t *points, const json_t *tables)
{
    double total = 0, earned = 0;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (points, key, value) {
        bool is_right = json_is_array(tables) && g_str_equal(key, VALUE_KEY);
        for (size_t i = 0; i < json_array_size(tables); i++)
            is_right |= g_str_equal(json_string_value(json_array_get(tables, i)), key);
        total += json_real_value(value);
        earned += is_right ? json_real_value(value) : 0;
    }
    if (json_is_array(tables) && earned < total)
        gr_markus_add_test(outcome, item->name, earned > 0 ? "partial" : "fail", earned, total,
                           item->output);
    else if (json_is_array(tables))
        gr_markus_add_test(outcome, item->name, "pass", earned, total, item->output);
    else
        gr_markus_add_case(outcome, item, NULL, total);
}

static bool read_cases(const GrStep *step, const GrObservation *observation, GrOutcome *outcome,
                       GError **error)
{
    g_autoptr(json_t) matches = json_array();
    if (!gr_jdbc_judge(step, observation, outcome, matches, error))
        return false;
    if (outcome->cases->len == 0) {
        GrRow *row = gr_markus_add_test(outcome, "All tests", "error_all", 0, 0, NULL);
        gr_feedback_merge(&row->feedback, &outcome->feedback);
        gr_feedback_clear(&outcome->feedback);
        gr_feedback_init(&outcome->feedback);
    }
    for (guint i = 0; i < outcome->cases->len; i++)
        add_row(outcome, outcome->cases->pdata[i],
                json_array_get(json_object_get(step->data, "points"), i),
                json_array_get(matches, i));
    return true;
}

static bool read_amount(const GrNode *node, const char *key, json_t *points, GError **error)
{
    double amount = 0;
    return gr_node_number(node, 0, MAX_POINTS, &amount, error) &&
           json_object_set_new(points, key, json_real(amount)) == 0;
}

/* Fills in `points`, and returns the names of the tables. A plain number is for the value alone. */
static GStrv read_points(const GrNode *node, json_t *points, GError **error)
{
    g_autoptr(GStrvBuilder) tables = g_strv_builder_new();
    if (!json_is_object(gr_node_json(node)) && !read_amount(node, VALUE_KEY, points, error))
        return NULL;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (gr_node_json(node), key, value) {
        if (!read_amount(gr_node_get(node, key), key, points, error))
            return NULL;
        if (!g_str_equal(key, VALUE_KEY))
            g_strv_builder_add(tables, key);
    }
    return g_strv_builder_end(tables);
}

/* `lists` owns what the test borrows. */
static bool read_cell(const GrMarkusCell *cell, GrJdbcTest *test, json_t *points, GPtrArray *lists,
                      GError **error)
{
    GStrv tables = read_points(cell->points, points, error);
    if (!tables)
        return false;
    g_ptr_array_add(lists, tables);
    GStrv texts = g_new0(char *, 3);
    g_ptr_array_add(lists, texts);
    /* The cell's own name takes the method for an extension. */
    texts[0] = g_strconcat(cell->test, strstr(cell->name, " + "), NULL);
    texts[1] = cell->dataset ? g_strconcat("datasets/", cell->dataset, NULL) : NULL;
    *test = (GrJdbcTest){texts[0], cell->test, texts[1], (const char *const *)tables};
    return gr_node_bool(gr_node_get(cell->extra, "order_on"), &test->is_ordered, error);
}

static GrStep *add_step(const GrMarkusGroup *group, const GrJdbcTest *tests, size_t count,
                        GError **error)
{
    g_autoptr(GrTree) folder = gr_tree_subtree(group->files, "solution");
    g_autoptr(GrTree) classes = gr_tree_subtree(folder, "classes");
    g_autoptr(GrTree) given = gr_tree_copy(classes);
    for (size_t i = 0; i < count; i++) {
        g_autofree char *source = gr_jdbc_source(&tests[i]);
        gr_tree_remove(given, source);
    }
    g_autoptr(GrTree) data =
        gr_tree_matching(folder, (const char *const[]){"datasets", "schema.ddl", NULL}, true);
    GrJdbc jdbc = {.name = group->name,
                   .tests = tests,
                   .count = count,
                   .solution = classes,
                   .given = given,
                   .inputs = gr_tree_find(given, INPUTS ".java") ? INPUTS : NULL,
                   .data = data,
                   .schema = "schema.ddl"};
    return gr_node_text(gr_node_get(group->settings, "schema_name"), &jdbc.schema_name, error) &&
                   gr_markus_cell_time(group, &jdbc.test_time_ms, error)
               ? gr_jdbc_add_step(group->assignment, group->phase, &jdbc, error)
               : NULL;
}

static bool add_steps(const GrMarkusGroup *group, GError **error)
{
    g_autoptr(GPtrArray) cells = gr_markus_cells(group);
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_autofree GrJdbcTest *tests = g_new0(GrJdbcTest, cells->len);
    g_autoptr(json_t) points = json_array();
    for (guint i = 0; i < cells->len; i++) {
        json_array_append_new(points, json_object());
        if (!read_cell(cells->pdata[i], &tests[i], json_array_get(points, i), lists, error))
            return false;
    }
    GrStep *step = add_step(group, tests, cells->len, error);
    if (!step)
        return false;
    json_object_set(step->data, "points", points);
    gr_markus_score(group, step, read_cases);
    return true;
}

const GrMarkusTester gr_markus_jdbc_tester = {
    .name = "jdbc", .is_2018_only = true, .times_itself = true, .add_steps = add_steps};
