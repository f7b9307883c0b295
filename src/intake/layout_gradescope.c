/* A folder submission_ID for each student or group, and one file that says whose each is. */
#include "base/datetime.h"
#include "base/error.h"
#include "base/list.h"
#include "intake/download.h"
#include "intake/export_records.h"
#include "intake/layout.h"

#include <string.h>

#define METADATA "submission_metadata.yml"
#define PREFIX "submission_"

static const GrItem *find_metadata(const GPtrArray *items)
{
    GR_EACH (const GrItem, item, items) {
        if (!item->is_folder && g_str_equal(item->name, METADATA))
            return item;
    }
    return NULL;
}

static bool is_submission(const GrItem *item)
{
    return item->is_folder && g_str_has_prefix(item->name, PREFIX);
}

static bool recognises(const GPtrArray *items)
{
    GR_EACH (const GrItem, item, items) {
        if (is_submission(item))
            return find_metadata(items);
    }
    return false;
}

static GPtrArray *read_records(const GrItem *item, GError **error)
{
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GrTree) tree = gr_item_read(item, notes, error);
    const GrEntry *file = tree ? gr_tree_find(tree, METADATA) : NULL;
    if (tree && !file)
        gr_fail(error, GR_ERROR_INPUT, METADATA " is not an ordinary file");
    return file ? gr_export_records_read(file, error) : NULL;
}

static GrPiece *add_piece(GPtrArray *pieces, GrItem *item, const char *folder, const char *names)
{
    const char *id = g_str_has_prefix(folder, PREFIX) ? folder + strlen(PREFIX) : folder;
    GrPiece *piece = gr_pieces_add(pieces, item, folder, *names ? names : folder, id);
    if (!*names)
        piece->note = g_strdup("The export names no student for this submission.");
    return piece;
}

static void add_record(GPtrArray *pieces, GrItem *item, const GrExportRecord *record)
{
    g_autoptr(GString) names = g_string_new(NULL);
    GR_EACH (const GrPerson, person, record->submitters) {
        const char *name = person->name && *person->name ? person->name : person->email;
        if (name)
            g_string_append_printf(names, "%s%s", names->len > 0 ? " + " : "", name);
    }
    GrPiece *piece = add_piece(pieces, item, record->folder, names->str);
    GR_EACH (const GrPerson, person, record->submitters)
        gr_piece_add_member(piece, *person);
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    piece->receipt.time = record->created_at ? gr_time_parse(record->created_at, utc, NULL) : NULL;
    piece->receipt.kind = piece->receipt.time ? GR_RECEIPT_INSTANT : GR_RECEIPT_UNKNOWN;
}

static bool group(const GPtrArray *items, GPtrArray *origins, GPtrArray *warnings, GError **error)
{
    g_autoptr(GPtrArray) records = read_records(find_metadata(items), error);
    if (!records)
        return false;
    g_autoptr(GHashTable) unclaimed = g_hash_table_new(g_str_hash, g_str_equal);
    GR_EACH (GrItem, item, items) {
        if (is_submission(item))
            g_hash_table_insert(unclaimed, item->name, item);
    }
    g_autoptr(GPtrArray) pieces = gr_pieces_new();
    GR_EACH (const GrExportRecord, record, records) {
        if (*record->folder)
            add_record(pieces, g_hash_table_lookup(unclaimed, record->folder), record);
        g_hash_table_remove(unclaimed, record->folder);
    }
    GR_EACH (GrItem, item, items) {
        if (g_hash_table_contains(unclaimed, item->name))
            add_piece(pieces, item, item->name, "");
    }
    gr_download_warn_of_strays(items, pieces, "Gradescope", METADATA, warnings);
    gr_download_group(pieces, GR_ORIGIN_UPLOAD, origins);
    return true;
}

const GrLayout gr_layout_gradescope = {recognises, group};
