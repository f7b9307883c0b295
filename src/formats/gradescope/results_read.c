/* From results.json to a result. */
#include "base/config.h"
#include "base/error.h"
#include "base/text.h"
#include "formats/gradescope/gradescope.h"

GrResult *gr_gradescope_parse_results(const GrAssignment *assignment,
                                      const GrSubmission *submission, GBytes *text, GError **error)
{
    g_autoptr(GrConfig) config = gr_config_parse("results.json", text, GR_SYNTAX_JSON, error);
    if (!config)
        return NULL;
    const GrNode *root = gr_config_root(config), *tests = gr_node_get(root, "tests");
    g_autoptr(GrResult) result = gr_result_new(assignment->name, submission->name);
    for (size_t i = 0; i < gr_node_length(tests); i++) {
        const GrNode *test = gr_node_at(tests, i);
        const char *name = "";
        if (!gr_node_text(gr_node_get(test, "name"), &name, error))
            return NULL;
        GrRow *row = gr_row_new(name);
        g_ptr_array_add(result->rows, row);
        if (!gr_node_number(gr_node_get(test, "score"), -1e12, 1e12, &row->score, error) ||
            !gr_node_number(gr_node_get(test, "max_score"), 0, 1e12, &row->max_score, error))
            return NULL;
        row->status = row->score >= row->max_score ? GR_STATUS_PASS
                      : row->score > 0             ? GR_STATUS_PARTIAL
                                                   : GR_STATUS_FAIL;
        result->score += row->score;
        result->max_score += row->max_score;
    }
    if (!gr_node_number(gr_node_get(root, "score"), -1e12, 1e12, &result->score, error))
        return NULL;
    return g_steal_pointer(&result);
}
