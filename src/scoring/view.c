#include "scoring/view.h"

#include "base/list.h"
#include "scoring/late.h"

static bool is_visible(const GrResult *result, const GrRow *row, GDateTime *now, bool published)
{
    bool is_past_due = result->due && g_date_time_compare(now, result->due) > 0;
    return row->visibility == GR_VISIBLE ||
           (row->visibility == GR_VISIBLE_AFTER_DUE && is_past_due) ||
           (row->visibility == GR_VISIBLE_AFTER_PUBLISHED && published);
}

static void drop_staff_details(GrFeedback *feedback)
{
    for (guint i = feedback->details->len; i-- > 0;) {
        if (((GrDetail *)feedback->details->pdata[i])->staff_only)
            g_ptr_array_remove_index(feedback->details, i);
    }
}

/* From the rows that are left, so that no trace of a hidden score stays in a total. */
static void total_again(GrResult *view)
{
    view->score = view->max_score = 0;
    GR_EACH (const GrRow, row, view->rows) {
        view->score += row->score;
        view->max_score += row->max_score;
    }
    g_ptr_array_set_size(view->adjustments, 0);
    gr_late_apply(view);
}

GrResult *gr_student_view(const GrResult *result, GDateTime *now, bool published)
{
    GrResult *view = gr_result_copy(result);
    for (guint i = view->rows->len; i-- > 0;) {
        GrRow *row = view->rows->pdata[i];
        drop_staff_details(&row->feedback);
        if (!is_visible(view, row, now, published)) {
            g_ptr_array_remove_index(view->rows, i);
            view->hidden_rows++;
        }
    }
    if (view->rows->len < result->rows->len)
        total_again(view);

    drop_staff_details(&view->feedback);
    for (guint i = view->notices->len; i-- > 0;) {
        if (((GrNotice *)view->notices->pdata[i])->staff_only)
            g_ptr_array_remove_index(view->notices, i);
    }
    if (view->error_is_private) {
        g_free(view->error);
        view->error = g_strdup("one of the tests could not do its job; please tell your teacher");
    }
    return view;
}
