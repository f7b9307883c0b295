/* NAME_ID_assignsubmission_PLUGIN, as a folder or in front of each file's name. A group's work is
 * named in the same way, so ID is a participant's only if NAME is that participant's. */
#include "base/file.h"
#include "base/list.h"
#include "intake/download.h"
#include "intake/layout.h"

#define PATTERN "^(.*?)_(\\d+)_assignsubmission_([a-z0-9]+)(?:_(.*))?$"
enum {
    NAME = 1,
    ID,
    PLUGIN,
    ORIGINAL
};

static bool recognises(const GPtrArray *items)
{
    return gr_download_prevails(items, PATTERN);
}

static void add_piece(GPtrArray *pieces, GrItem *item, GStrv parts)
{
    bool is_blind = g_str_equal(parts[NAME], "Participant");
    g_autofree char *label = g_strconcat(parts[NAME], is_blind ? " " : NULL, parts[ID], NULL);
    /* A group and a student outside any group may have one number. */
    g_autofree char *owner = g_strconcat(parts[ID], "/", parts[NAME], NULL);
    GrPiece *piece = gr_pieces_add(pieces, item, owner, label, parts[ID]);
    gr_piece_add_member(
        piece, (GrPerson){.name = is_blind ? NULL : parts[NAME], .participant_id = parts[ID]});
    piece->original = gr_path_is_plain(parts[ORIGINAL]) ? g_strdup(parts[ORIGINAL]) : NULL;
    if (g_str_equal(parts[PLUGIN], "onlinetext"))
        gr_piece_mark_typed(piece, "text");
}

static bool group(const GPtrArray *items, GPtrArray *origins, GPtrArray *warnings,
                  GError **error G_GNUC_UNUSED)
{
    g_autoptr(GRegex) pattern = gr_download_pattern(PATTERN);
    g_autoptr(GPtrArray) pieces = gr_pieces_new();
    GR_EACH (GrItem, item, items) {
        g_auto(GStrv) parts = gr_download_match(pattern, item->name);
        if (parts)
            add_piece(pieces, item, parts);
    }
    gr_download_warn_of_strays(items, pieces, "Moodle", NULL, warnings);
    gr_download_group(pieces, GR_ORIGIN_DOWNLOAD, origins);
    return true;
}

const GrLayout gr_layout_moodle = {recognises, group};
