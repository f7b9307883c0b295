#include "runners/kinds.h"

#include "base/list.h"

void gr_show_stream(GrFeedback *feedback, const char *title, GBytes *bytes)
{
    GR_EACH (const GrDetail, detail, feedback->details) {
        if (g_str_equal(detail->title, title))
            return;
    }
    if (bytes && g_bytes_get_size(bytes) > 0)
        gr_feedback_add_bytes(feedback, title, bytes);
}

void gr_show_log(GrFeedback *feedback, const char *name, const GrRun *run)
{
    g_autofree char *output = g_strconcat(name, " output", NULL);
    g_autofree char *errors = g_strconcat(name, " messages", NULL);
    gr_show_stream(feedback, output, run->out);
    gr_show_stream(feedback, errors, run->err);
}

void gr_reserve_for_staff(GrFeedback *feedback)
{
    GR_EACH (GrDetail, detail, feedback->details)
        detail->staff_only = true;
}
