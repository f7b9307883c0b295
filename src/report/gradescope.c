/* Gradescope's results.json, a line for each submission. */
#include "formats/gradescope/gradescope.h"

#include "base/config.h"
#include "report/json.h"
#include "report/wording.h"
#include "report/writer.h"

static void each(GrReport *report, const GrResult *result)
{
    g_autoptr(GrResult) annotated = gr_result_copy(result);
    gr_say_annotations(result, &annotated->feedback);
    g_autoptr(json_t) results = gr_gradescope_results(annotated);
    g_autofree char *line = json_dumps(results, JSON_REAL_PRECISION(15));
    gr_json_append_safely(report->out, line);
}

const GrWriter gr_gradescope_writer = {.name = "gradescope", .alias = "results.json", .each = each};
