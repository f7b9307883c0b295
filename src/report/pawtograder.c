/* Pawtograder's feedback JSON, a line for each submission. */
#include "formats/pawtograder/pawtograder.h"

#include "base/config.h"
#include "report/json.h"
#include "report/writer.h"

static void each(GrReport *report, const GrResult *result)
{
    g_autoptr(json_t) feedback = gr_pawtograder_feedback(result);
    g_autofree char *line = json_dumps(feedback, JSON_REAL_PRECISION(15));
    gr_json_append_safely(report->out, line);
}

const GrWriter gr_pawtograder_writer = {.name = GR_PAWTOGRADER_NAME, .each = each};
