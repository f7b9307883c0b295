/* "USER-ASSIGNMENT - NAME - Oct 10, 2025 1022 AM", as a folder or before " - " and a file's name.
 */
#include "base/file.h"
#include "base/list.h"
#include "intake/download.h"
#include "intake/layout.h"

#include <stdlib.h>

#define PATTERN "^(\\d+)-\\d+ - (.+?) - ((?:(?! - ).)*\\b20\\d\\d\\b.+?)(?: - (.+))?$"
enum {
    ID = 1,
    NAME,
    STAMP,
    ORIGINAL
};

/* The day stands before or after the month, and any kind of space before AM or PM. */
#define STAMP_PATTERN                                                                              \
    "(?i)^(?:(\\d\\d?) )?([a-z]{3})[a-z]*\\.?(?: (\\d\\d?))?,? (\\d{4}),? "                        \
    "(\\d\\d?)[:_]?(\\d\\d)(?:[^a-z0-9]*([ap])\\.?m\\.?)?$"
enum {
    DAY_BEFORE = 1,
    MONTH,
    DAY_AFTER,
    YEAR,
    HOUR,
    MINUTE,
    HALF
};

static int number(const char *digits)
{
    return (int)strtol(digits, NULL, 10);
}

static GDateTime *read_stamp(const GRegex *pattern, const char *stamp)
{
    static const char *const months[] = {"jan", "feb", "mar", "apr", "may", "jun",
                                         "jul", "aug", "sep", "oct", "nov", "dec"};
    g_auto(GStrv) parts = gr_download_match(pattern, stamp);
    for (size_t i = 0; parts && i < G_N_ELEMENTS(months); i++) {
        if (g_ascii_strcasecmp(parts[MONTH], months[i]) != 0)
            continue;
        int hour = number(parts[HOUR]);
        if (*parts[HALF])
            hour = hour % 12 + (g_ascii_tolower(*parts[HALF]) == 'p' ? 12 : 0);
        int day = number(parts[*parts[DAY_BEFORE] ? DAY_BEFORE : DAY_AFTER]);
        return g_date_time_new_utc(number(parts[YEAR]), (int)i + 1, day, hour,
                                   number(parts[MINUTE]), 0);
    }
    return NULL;
}

static bool recognises(const GPtrArray *items)
{
    return gr_download_prevails(items, PATTERN);
}

static bool group(const GPtrArray *items, GPtrArray *origins, GPtrArray *warnings,
                  GError **error G_GNUC_UNUSED)
{
    g_autoptr(GRegex) pattern = gr_download_pattern(PATTERN);
    g_autoptr(GRegex) stamp_pattern = gr_download_pattern(STAMP_PATTERN);
    g_autoptr(GPtrArray) pieces = gr_pieces_new();
    GR_EACH (GrItem, item, items) {
        g_auto(GStrv) parts = gr_download_match(pattern, item->name);
        if (!parts)
            continue;
        g_autofree char *owner = g_strconcat(parts[ID], "/", parts[NAME], NULL);
        GrPiece *piece = gr_pieces_add(pieces, item, owner, parts[NAME], parts[ID]);
        gr_piece_add_member(piece, (GrPerson){.name = parts[NAME], .lms_id = parts[ID]});
        piece->original = gr_path_is_plain(parts[ORIGINAL]) ? g_strdup(parts[ORIGINAL]) : NULL;
        piece->attempt = g_strdup(parts[STAMP]);
        piece->receipt.time = read_stamp(stamp_pattern, parts[STAMP]);
        piece->receipt.kind = piece->receipt.time ? GR_RECEIPT_WALL_CLOCK : GR_RECEIPT_UNKNOWN;
    }
    gr_download_warn_of_strays(items, pieces, "Brightspace", "index.html", warnings);
    gr_download_group(pieces, GR_ORIGIN_DOWNLOAD, origins);
    return true;
}

const GrLayout gr_layout_brightspace = {recognises, group};
