/* What a tester's reader reports. */
#include "base/text.h"
#include "formats/markus/closing.h"
#include "formats/markus/markus.h"
#include "formats/markus/tester.h"

GrResult *gr_markus_report(GrOutcome *outcome)
{
    if (!outcome->reported)
        outcome->reported = gr_result_new("", "");
    return outcome->reported;
}

GrRow *gr_markus_add_test(GrOutcome *outcome, const char *name, const char *status, double earned,
                          double total, const char *output)
{
    GrResult *report = gr_markus_report(outcome);
    g_autofree char *valid_name = g_utf8_make_valid(name, -1);
    GrRow *row = gr_row_new(valid_name);
    row->status = g_str_equal(status, "pass")      ? GR_STATUS_PASS
                  : g_str_equal(status, "partial") ? GR_STATUS_PARTIAL
                                                   : GR_STATUS_FAIL;
    report->score += row->score = earned;
    report->max_score += row->max_score = total;
    row->extra = json_pack("{s:{s:s}}", GR_MARKUS_NAME, "status", status);
    if (output && *output) {
        g_autoptr(GBytes) bytes = gr_bytes_from_text(output);
        gr_feedback_add_bytes(&row->feedback, "Output", bytes);
    }
    g_ptr_array_add(report->rows, row);
    return row;
}

GrRow *gr_markus_add_case(GrOutcome *outcome, const GrCase *item, const char *name, double points)
{
    if (item->status == GR_STATUS_SKIPPED)
        return NULL;
    bool passed = item->status == GR_STATUS_PASS;
    const char *status = passed ? "pass" : item->status == GR_STATUS_FAIL ? "fail" : "error";
    GrRow *row = gr_markus_add_test(outcome, name ? name : item->name, status, passed ? points : 0,
                                    points, item->output);
    row->time_ms = item->time_ms;
    return row;
}

void gr_markus_set_field(GrOutcome *outcome, const char *key, json_t *take_value)
{
    json_t *extra = gr_markus_report(outcome)->extra;
    if (!json_object_get(extra, GR_MARKUS_NAME))
        json_object_set_new(extra, GR_MARKUS_NAME, json_object());
    json_object_set_new(json_object_get(extra, GR_MARKUS_NAME), key, take_value);
}

void gr_markus_flag_incomplete(GrOutcome *outcome)
{
    gr_markus_report(outcome)->incomplete = true;
}
