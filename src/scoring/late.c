#include "scoring/late.h"

#include "base/text.h"

#include <math.h>

static bool is_within(GDateTime *received_at, GDateTime *due, int days, gint64 grace_ms)
{
    g_autoptr(GDateTime) end = days > 0 ? g_date_time_add_days(due, days) : g_date_time_ref(due);
    return !end || g_date_time_difference(received_at, end) <= grace_ms * G_TIME_SPAN_MILLISECOND;
}

int gr_late_days(GDateTime *received_at, GDateTime *due, gint64 grace_ms, GTimeZone *zone)
{
    g_autoptr(GDateTime) local_due = g_date_time_to_timezone(due, zone);
    GTimeSpan over = g_date_time_difference(received_at, due) - grace_ms * G_TIME_SPAN_MILLISECOND;
    int days = (int)MAX(over / G_TIME_SPAN_DAY - 1, 0);
    while (!is_within(received_at, local_due ? local_due : due, days, grace_ms))
        days++;
    return days;
}

void gr_late_apply(GrResult *result)
{
    const GrLatePolicy *policy = &result->late;
    if (result->days_late == 0 || (policy->share_per_day == 0 && policy->points_per_day == 0))
        return;
    double earned = MAX(result->score, 0);
    double penalty = result->days_late * (policy->share_per_day * earned + policy->points_per_day);
    double most = earned * (policy->max_share > 0 ? policy->max_share : 1);
    penalty = MIN(round(penalty * 1e9) / 1e9, most);

    g_autofree char *reason =
        g_strdup_printf("%d day%s late", result->days_late, gr_text_plural(result->days_late));
    gr_result_adjust(result, reason, 0 - penalty);
}
