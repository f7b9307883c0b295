/* The 2018 xquery tester: a cell earns the points of the level that its output reaches. */
#include "runners/xquery.h"
#include "base/list.h"
#include "formats/markus/tester.h"

#define MAX_POINTS 1e6

static const char *const level_keys[] = {[GR_XML_MALFORMED] = "bad_xml",
                                         [GR_XML_INVALID] = "bad_dtd",
                                         [GR_XML_DIFFERENT] = "bad_content",
                                         [GR_XML_SAME] = "",
                                         NULL};

/* Appends the points by GrXmlLevel. A plain number is for a right answer alone. */
static bool read_points(const GrNode *node, json_t *all, GError **error)
{
    bool has_levels = json_is_object(gr_node_json(node));
    if (has_levels && !gr_node_check_map(node, level_keys + GR_XML_MALFORMED, error))
        return false;
    if (has_levels && !gr_node_is_set(gr_node_get(node, "")))
        return gr_node_fail(node, error, "needs the key \"\", with the points of a right answer");
    json_t *levels = json_pack("[f]", 0.0);
    json_array_append_new(all, levels);
    for (GrXmlLevel level = GR_XML_MALFORMED; level <= GR_XML_SAME; level++) {
        bool is_plain = !has_levels && level == GR_XML_SAME;
        double points = 0;
        if (!gr_node_number(is_plain ? node : gr_node_get(node, level_keys[level]), 0, MAX_POINTS,
                            &points, error))
            return false;
        json_array_append_new(levels, json_real(points));
    }
    return true;
}

static bool read_cases(const GrStep *step, const GrObservation *observation, GrOutcome *outcome,
                       GError **error)
{
    g_autoptr(GArray) levels = g_array_new(false, false, sizeof(GrXmlLevel));
    if (!gr_xquery_judge(step, observation, outcome, levels, error))
        return false;
    for (guint i = 0; i < levels->len; i++) {
        const GrCase *item = outcome->cases->pdata[i];
        const json_t *points = json_array_get(json_object_get(step->data, "points"), i);
        GrXmlLevel level = g_array_index(levels, GrXmlLevel, i);
        double earned = json_real_value(json_array_get(points, level));
        const char *status = level == GR_XML_SAME     ? "pass"
                             : level == GR_XML_ABSENT ? "error"
                             : earned > 0             ? "partial"
                                                      : "fail";
        gr_markus_add_test(outcome, item->name, status, earned,
                           json_real_value(json_array_get(points, GR_XML_SAME)), item->output);
    }
    return true;
}

/* `lists` owns the paths. */
static bool read_cell(const GrMarkusCell *cell, GrXqueryTest *test, GPtrArray *lists,
                      GError **error)
{
    *test = (GrXqueryTest){.name = cell->name, .query = cell->test};
    const char *schema = NULL;
    if (!gr_node_text(gr_node_get(cell->extra, "out_schema"), &schema, error) ||
        !gr_node_text(gr_node_get(cell->extra, "out_root_tag"), &test->root, error))
        return false;
    GStrv datasets = g_strsplit(cell->dataset ? cell->dataset : "", ",", -1);
    g_ptr_array_add(lists, datasets);
    for (char **path = datasets; *path; path++) {
        g_autofree char *name = *path;
        *path = g_strconcat("datasets/", g_strstrip(name), NULL);
    }
    test->datasets = (const char *const *)datasets;
    if (schema) {
        GStrv dtd = g_new0(char *, 2);
        test->dtd = dtd[0] = g_strconcat("schemas/", schema, NULL);
        g_ptr_array_add(lists, dtd);
    }
    return true;
}

static bool add_steps(const GrMarkusGroup *group, GError **error)
{
    g_autoptr(GPtrArray) cells = gr_markus_cells(group);
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_autofree GrXqueryTest *tests = g_new0(GrXqueryTest, cells->len);
    g_autoptr(json_t) points = json_array();
    for (guint i = 0; i < cells->len; i++) {
        const GrMarkusCell *cell = cells->pdata[i];
        if (!read_cell(cell, &tests[i], lists, error) || !read_points(cell->points, points, error))
            return false;
    }
    g_autoptr(GrTree) folder = gr_tree_subtree(group->files, "solution");
    g_autoptr(GrTree) solution = gr_tree_subtree(folder, "queries");
    g_autoptr(GrTree) data =
        gr_tree_matching(folder, (const char *const[]){"datasets", "schemas", NULL}, true);
    GrXquery xquery = {group->name, tests, cells->len, solution, data};
    if (!gr_markus_cell_time(group, &xquery.test_time_ms, error))
        return false;
    GrStep *step = gr_xquery_add_step(group->assignment, group->phase, &xquery, error);
    if (!step)
        return false;
    json_object_set(step->data, "points", points);
    gr_markus_score(group, step, read_cases);
    return true;
}

const GrMarkusTester gr_markus_xquery_tester = {
    .name = "xquery", .is_2018_only = true, .times_itself = true, .add_steps = add_steps};
