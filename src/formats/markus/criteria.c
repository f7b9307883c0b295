/* The marks that groups give the criteria they are tied to. */
#include "base/config.h"
#include "base/list.h"
#include "formats/markus/closing.h"

#include <math.h>

bool gr_markus_read_criteria(GrAssignment *assignment, const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, "criteria.yml", NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_autoptr(GrConfig) config = gr_config_load(path, GR_SYNTAX_YAML, error);
    if (!config)
        return false;
    json_t *maxima = json_object(), *value = NULL;
    json_object_set_new(assignment->format_data, "criteria", maxima);
    const GrNode *root = gr_config_root(config);
    const char *name = NULL;
    json_object_foreach (gr_node_json(root), name, value) {
        double max = -1;
        if (!gr_node_number(gr_node_get(gr_node_get(root, name), "max_mark"), 0, 1e9, &max, error))
            return false;
        if (max >= 0)
            json_object_set_new(maxima, name, json_real(max));
    }
    return true;
}

static json_t *mark_criterion(const json_t *name, const json_t *maximum, const GPtrArray *runs)
{
    double earned = 0, total = 0, max = json_number_value(maximum);
    bool has_tests = false;
    GR_EACH (const GrMarkusRun, run, runs) {
        if (!json_equal(name,
                        json_object_get(json_object_get(run->settings, "extra_info"), "criterion")))
            continue;
        GR_EACH (const GrRow, row, run->rows) {
            earned += row->score;
            total += row->max_score;
            has_tests = true;
        }
    }
    double mark = total > 0 ? MIN(round(earned / total * max * 100) / 100, max) : 0;
    return json_pack("{s:f, s:f, s:o, s:o}", "marks_earned", earned, "marks_total", total, "mark",
                     maximum && has_tests ? json_real(mark) : json_null(), "max_mark",
                     maximum ? json_real(max) : json_null());
}

json_t *gr_markus_mark_criteria(const GrAssignment *assignment, const GPtrArray *runs)
{
    const json_t *maxima = json_object_get(assignment->format_data, "criteria");
    json_t *marks = json_object();
    GR_EACH (const GrMarkusRun, run, runs) {
        const json_t *name =
            json_object_get(json_object_get(run->settings, "extra_info"), "criterion");
        const char *key = json_string_value(name);
        if (key && *key)
            json_object_set_new(marks, key,
                                mark_criterion(name, json_object_get(maxima, key), runs));
    }
    return marks;
}
