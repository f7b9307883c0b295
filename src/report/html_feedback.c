/* One student's feedback page. It is only ever given the student's view. */
#include "base/list.h"
#include "base/text.h"
#include "report/html_page.h"
#include "report/wording.h"
#include "report/writer.h"

#include <math.h>

static const char *const diff_classes[128] = {
    ['-'] = "expected", ['+'] = "actual", ['@'] = "place"};

static json_t *diff_lines(const char *text)
{
    json_t *list = json_array();
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line && (**line || line[1]); line++) {
        guchar sign = **line;
        const char *class = sign < G_N_ELEMENTS(diff_classes) ? diff_classes[sign] : NULL;
        json_array_append_new(list,
                              json_pack("{ss? so}", "class", class, "text", gr_html_text(*line)));
    }
    return list;
}

static json_t *feedback_data(const GrFeedback *feedback)
{
    if (!feedback->summary && feedback->details->len == 0)
        return json_null();
    json_t *details = json_array();
    GR_EACH (const GrDetail, detail, feedback->details) {
        json_t *diff = detail->kind == GR_DETAIL_DIFF ? diff_lines(detail->text) : NULL;
        json_array_append_new(details, json_pack("{so so so?}", "title",
                                                 gr_html_take_text(gr_say_detail_title(detail)),
                                                 "text", gr_html_text(detail->text), "diff", diff));
    }
    return json_pack("{so so}", "summary", gr_html_text(feedback->summary), "details", details);
}

static json_t *row_data(const GrRow *row)
{
    return json_pack("{so so so}", "name", gr_html_take_text(gr_text_line(row->name)), "status",
                     gr_html_status(row->status), "points",
                     gr_html_take_text(gr_say_points(row->score, row->max_score)));
}

/* A card for each test that passed, or for each that did not. Neighbours with the same feedback
 * share one. */
static json_t *cards(const GrResult *result, bool passed)
{
    json_t *list = json_array();
    json_t *rows = NULL;
    g_autofree char *previous = NULL;
    const GrRow *last = NULL;
    GR_EACH (const GrRow, row, result->rows) {
        if ((row->status == GR_STATUS_PASS) != passed)
            continue;
        char *said = gr_say_row(row);
        g_autofree char *heading = gr_say_part(result, last, row);
        last = row;
        if (heading || g_strcmp0(said, previous) != 0) {
            rows = json_array();
            json_array_append_new(
                list, json_pack("{so so ss so so}", "part", gr_html_text(heading), "rows", rows,
                                "class", gr_status_names[row->status], "feedback",
                                feedback_data(&row->feedback), "hint", gr_html_text(row->hint)));
        }
        json_array_append_new(rows, row_data(row));
        g_free(previous);
        previous = said;
    }
    return list;
}

static json_t *score_data(const GrResult *result)
{
    if (result->error)
        return json_null();
    double percent = gr_result_percent(result);
    return json_pack("{so so sf}", "points", gr_html_take_text(gr_say_score(result)), "percent",
                     gr_html_take_text(gr_say_percent(percent)), "bar",
                     isnan(percent) ? 0 : CLAMP(percent, 0, 100));
}

/* The remark on trust is small print; the others belong beside the score. */
static void add_remarks(json_t *data, const GrResult *result)
{
    json_t *list = json_array();
    g_autoptr(GPtrArray) remarks = gr_say_remarks(result);
    GR_EACH (const char, remark, remarks) {
        if (g_str_has_prefix(remark, "Trust:"))
            json_object_set_new(data, "trust", gr_html_text(remark));
        else
            json_array_append_new(list, gr_html_text(remark));
    }
    json_object_set_new(data, "remarks", list);
}

static void each(GrReport *report, const GrResult *result)
{
    guint passed = gr_result_count_status(result, GR_STATUS_PASS);
    g_autoptr(json_t) data = json_object();
    json_object_set_new(data, "assignment", gr_html_text(result->assignment));
    json_object_set_new(data, "student",
                        gr_html_person(report->options.attention, result->submission));
    json_object_set_new(data, "error", gr_html_text(result->error));
    json_object_set_new(data, "score", score_data(result));
    json_object_set_new(data, "overall", feedback_data(&result->feedback));
    json_object_set_new(data, "test_count", json_integer(result->rows->len));
    json_object_set_new(data, "pass_count", json_integer(passed));
    json_object_set_new(data, "fail_count", json_integer(result->rows->len - passed));
    json_object_set_new(data, "plural", json_string(gr_text_plural(result->rows->len)));
    json_object_set_new(data, "failures", cards(result, false));
    json_object_set_new(data, "passes", cards(result, true));
    json_object_set_new(data, "submitted", gr_html_time(result->received_at));
    json_object_set_new(data, "due", gr_html_time(result->due));
    json_object_set_new(data, "commit", gr_html_text(result->commit));
    g_auto(GrFeedback) annotations = {0};
    gr_feedback_init(&annotations);
    gr_say_annotations(result, &annotations);
    json_object_set_new(data, "annotations", feedback_data(&annotations));
    add_remarks(data, result);
    gr_html_render_page(report->out, "feedback", data);
}

const GrWriter gr_html_writer = {
    .name = "html", .is_for_students = true, .for_class = &gr_html_class_writer, .each = each};
