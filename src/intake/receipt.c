#include "intake/receipt.h"

#include "base/list.h"
#include "base/text.h"
#include "intake/class.h"
#include "intake/origin.h"

GDateTime *gr_receipt_time(const GrReceipt *receipt, GTimeZone *zone)
{
    GDateTime *time = receipt->time;
    if (receipt->kind != GR_RECEIPT_WALL_CLOCK)
        return time ? g_date_time_ref(time) : NULL;
    return g_date_time_new(zone, g_date_time_get_year(time), g_date_time_get_month(time),
                           g_date_time_get_day_of_month(time), g_date_time_get_hour(time),
                           g_date_time_get_minute(time), g_date_time_get_second(time));
}

void gr_intake_warn_of_times(const GPtrArray *origins, const GrAssignment *assignment,
                             GPtrArray *warnings)
{
    guint unknown = 0;
    bool lacks_zone = false;
    GR_EACH (const GrOrigin, origin, origins) {
        unknown += origin->receipt.kind == GR_RECEIPT_UNKNOWN;
        lacks_zone = lacks_zone || origin->receipt.kind == GR_RECEIPT_WALL_CLOCK;
    }
    if (lacks_zone && !assignment->names_zone)
        gr_class_warn(warnings,
                      "Neither the download nor the assignment names a time zone, so submission "
                      "times are read in this machine's (%s).",
                      g_time_zone_get_identifier(assignment->zone));
    if (unknown > 0 && (assignment->late.share_per_day > 0 || assignment->late.points_per_day > 0))
        gr_class_warn(warnings,
                      "The time of %u submission%s is unknown, so no late penalty is taken there.",
                      unknown, gr_text_plural(unknown));
}
