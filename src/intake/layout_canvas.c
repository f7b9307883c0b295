/* NAME[_LATE]_USER_FILE_ORIGINAL. Both NAME and ORIGINAL may hold numbers between underscores, so
 * some names can be read in several ways. Those that cannot show what the ids look like. */
#include "base/file.h"
#include "base/list.h"
#include "intake/download.h"
#include "intake/layout.h"
#include "intake/names.h"

#include <string.h>

/* A reading is the GStrv of these. FILE_ID is empty for a typed entry, which has a KIND. */
enum {
    NAME,
    LATE,
    USER,
    FILE_ID,
    ORIGINAL,
    KIND
};
#define ENTRY "_(?:([1-9]\\d*)_(.+)|(text|link)\\.html)$"
#define AFTER_NAME "^(_LATE|_late)?_([1-9]\\d*)" ENTRY
#define ANONYMOUS "^(LATE_)?(anon_[A-Za-z0-9]{5})" ENTRY
#define DATED "^_20\\d\\d_\\d\\d?_\\d\\d?\\b|^_20\\d\\d_\\d\\d?_\\d\\d?_"
#define NEVER_IN_NAME "ABCDEFGHIJKLMNOPQRSTUVWXYZ ."

typedef struct {
    size_t least, most;
} Digits;

typedef struct {
    GRegex *after_name, *anonymous, *dated;
    GHashTable *owners; /* those that some name gives beyond doubt */
    Digits user, file;
} Reader;

static void replace(char **part, char *take_text)
{
    g_free(*part);
    *part = take_text;
}

static GPtrArray *list_readings(const Reader *reader, const GrItem *item)
{
    GPtrArray *readings = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    if (item->is_folder)
        return readings;
    GStrv parts = gr_download_match(reader->anonymous, item->name);
    if (parts) {
        replace(&parts[NAME], g_strdup(""));
        g_ptr_array_add(readings, parts);
        return readings;
    }
    size_t longest = strcspn(item->name, NEVER_IN_NAME);
    for (size_t size = 0; size < longest; size++) {
        const char *rest = item->name + size;
        parts = *rest == '_' ? gr_download_match(reader->after_name, rest) : NULL;
        if (!parts)
            continue;
        replace(&parts[NAME], g_strndup(item->name, size));
        g_ptr_array_add(readings, parts);
        if (readings->len == 1 && g_regex_match(reader->dated, rest, 0, NULL)) {
            g_ptr_array_set_size(readings, 0);
            break;
        }
    }
    return readings;
}

static char *name_owner(GStrv reading)
{
    return g_strconcat(reading[USER], "/", reading[NAME], NULL);
}

static void widen(Digits *digits, const char *id)
{
    size_t size = strlen(id);
    if (size == 0)
        return;
    digits->least = digits->most > 0 ? MIN(digits->least, size) : size;
    digits->most = MAX(digits->most, size);
}

/* With nothing to go by, a number of one or two digits is more likely a team's than an id. */
static size_t measure_oddness(Digits digits, const char *id)
{
    size_t size = strlen(id);
    if (size == 0 || digits.most == 0)
        return size == 1 || size == 2;
    return size < digits.least ? digits.least - size : size - MIN(size, digits.most);
}

static GStrv choose(const Reader *reader, const GPtrArray *readings)
{
    GStrv best = NULL;
    size_t least = G_MAXSIZE;
    for (guint i = 0; i < readings->len; i++) {
        GStrv reading = readings->pdata[i];
        g_autofree char *owner = name_owner(reading);
        if (g_hash_table_contains(reader->owners, owner))
            return reading;
        size_t oddness = measure_oddness(reader->user, reading[USER]) +
                         measure_oddness(reader->file, reading[FILE_ID]);
        if (oddness < least) {
            least = oddness;
            best = reading;
        }
    }
    return best;
}

static void add_piece(GPtrArray *pieces, GrItem *item, GStrv reading)
{
    g_autofree char *owner = name_owner(reading);
    GrPiece *piece = gr_pieces_add(pieces, item, owner, reading[NAME], reading[USER]);
    if (g_ascii_isdigit(*reading[USER]))
        gr_piece_add_member(piece, (GrPerson){.name = reading[NAME], .lms_id = reading[USER]});
    piece->original = gr_path_is_plain(reading[ORIGINAL]) ? g_strdup(reading[ORIGINAL]) : NULL;
    piece->serial = g_ascii_strtoll(reading[FILE_ID], NULL, 10);
    piece->receipt = (GrReceipt){GR_RECEIPT_MARK, .is_marked_late = *reading[LATE] != '\0'};
    if (*reading[KIND])
        gr_piece_mark_typed(piece, reading[KIND]);
}

static GPtrArray *list_pieces(const GPtrArray *items)
{
    g_autoptr(GRegex) after_name = gr_download_pattern(AFTER_NAME);
    g_autoptr(GRegex) anonymous = gr_download_pattern(ANONYMOUS);
    g_autoptr(GRegex) dated = gr_download_pattern(DATED);
    g_autoptr(GHashTable) owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reader reader = {after_name, anonymous, dated, owners};
    GR_EACH (const GrItem, item, items) {
        g_autoptr(GPtrArray) readings = list_readings(&reader, item);
        if (readings->len != 1)
            continue;
        GStrv reading = readings->pdata[0];
        g_hash_table_add(owners, name_owner(reading));
        widen(&reader.user, reading[USER]);
        widen(&reader.file, reading[FILE_ID]);
    }
    GPtrArray *pieces = gr_pieces_new();
    GR_EACH (GrItem, item, items) {
        g_autoptr(GPtrArray) readings = list_readings(&reader, item);
        if (readings->len > 0)
            add_piece(pieces, item, choose(&reader, readings));
    }
    return pieces;
}

/* Numbers that most students share are a year, a course or a lab, and no ids. */
static bool ids_are_personal(const GPtrArray *pieces)
{
    g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) users = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) files = g_hash_table_new(g_int64_hash, g_int64_equal);
    guint typed = 0;
    GR_EACH (GrPiece, piece, pieces) {
        g_hash_table_add(owners, piece->owner);
        g_hash_table_add(users, piece->id);
        if (piece->is_work)
            g_hash_table_add(files, &piece->serial);
        else
            typed++;
    }
    return 2 * MIN(g_hash_table_size(users), g_hash_table_size(files) + typed) >
           g_hash_table_size(owners);
}

/* A person could name a file like this, so such names must outnumber all other likely work. */
static bool recognises(const GPtrArray *items)
{
    g_autoptr(GPtrArray) pieces = list_pieces(items);
    int programs = 0;
    int other_programs = 0;
    GR_EACH (const GrPiece, piece, pieces)
        programs += !gr_name_is_document(piece->item->name);
    GR_EACH (const GrItem, item, items)
        other_programs += item->is_folder || !gr_name_is_document(item->name);
    other_programs -= programs;
    guint rivals = programs > 0 ? (guint)other_programs : items->len - pieces->len;
    return pieces->len > rivals && ids_are_personal(pieces);
}

static bool group(const GPtrArray *items, GPtrArray *origins, GPtrArray *warnings,
                  GError **error G_GNUC_UNUSED)
{
    g_autoptr(GPtrArray) pieces = list_pieces(items);
    gr_download_warn_of_strays(items, pieces, "Canvas", NULL, warnings);
    gr_download_group(pieces, GR_ORIGIN_DOWNLOAD, origins);
    return true;
}

const GrLayout gr_layout_canvas = {recognises, group};
