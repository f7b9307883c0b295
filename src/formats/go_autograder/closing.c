#include "formats/go_autograder/closing.h"

#include "base/list.h"
#include "base/text.h"
#include "formats/gradescope/gradescope.h"

static void note_rate(const json_t *settings, const GrSubmission *submission, GrResult *result)
{
    gint64 allowed = json_integer_value(json_object_get(settings, "count"));
    gint64 minutes = json_integer_value(json_object_get(settings, "minutes"));
    if (allowed <= 0 || minutes <= 0 || !submission->received_at)
        return;
    gint64 made = 1;
    GR_EACH (GDateTime, time, submission->earlier_times)
        made +=
            g_date_time_difference(submission->received_at, time) / G_TIME_SPAN_MINUTE < minutes;
    if (made > allowed)
        gr_notices_add(result->notices,
                       "Rate limit exceeded: you submitted %" G_GINT64_FORMAT
                       " times in %" G_GINT64_FORMAT " minute%s, and the limit is %" G_GINT64_FORMAT
                       ". Your score is not affected.",
                       made, minutes, gr_text_plural(minutes), allowed);
}

/* It is the top-level output, and so has the platform's default format. */
static void add_message(const char *message, GrResult *result)
{
    g_autofree char *text = g_strconcat(message, "\n", NULL);
    if (*message)
        gr_feedback_add_formatted(&result->feedback, "Message", text, GR_FORMAT_HTML_LINES);
}

void gr_go_autograder_finish(const GrAssignment *assignment, const GrSubmission *submission,
                             G_GNUC_UNUSED GHashTable *outcomes, GrResult *result)
{
    const json_t *settings = assignment->format_data;
    add_message(json_string_value(json_object_get(settings, "score_message")), result);
    note_rate(settings, submission, result);
    if (result->days_late == 0 && (!result->due || !result->received_at))
        gr_notices_add(result->notices, "There is no late penalty, as the %s is not known.",
                       result->due ? "time of submission" : "due date");
    json_object_set_new(result->extra, GR_GRADESCOPE_NAME,
                        json_pack("{sn sO* s{ss ss}}", "score", "visibility",
                                  json_object_get(settings, "visibility"), "adjustment_test",
                                  "name", "Late penalty", "number", "0"));
}
