/* ASSIGNMENT_USERNAME_attempt_STAMP_ORIGINAL, and for each attempt a receipt that ends STAMP.txt.
 * The receipt names the student, and the files whose names Blackboard has mangled. */
#include "base/file.h"
#include "base/list.h"
#include "base/quantity.h"
#include "intake/download.h"
#include "intake/layout.h"

#include <string.h>

#define MAX_RECEIPT_BYTES GR_MIB

#define PATTERN                                                                                    \
    "^(.+?_.+?)_attempt_(\\d{4}-\\d\\d-\\d\\d)-(\\d\\d)-(\\d\\d)-(\\d\\d)(?:(\\.txt)|_?(.+))$"
enum {
    OWNER = 1,
    DATE,
    HOUR,
    MINUTE,
    SECOND,
    RECEIPT,
    ORIGINAL
};

typedef struct {
    GRegex *pattern, *heading, *listing;
    GHashTable *items;     /* by name */
    GHashTable *names;     /* from OWNER to the student's name */
    GHashTable *originals; /* from a GrItem to the name that a receipt gives it */
    GHashTable *receipts;  /* from a GrItem to the GrItem of the receipt that lists it */
    char *assignment;      /* with its underscore; NULL until known */
} Download;

static char *read_text(const GrItem *item)
{
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GrTree) tree = gr_item_read(item, notes, NULL);
    const GrEntry *entry = tree ? gr_tree_find(tree, item->name) : NULL;
    if (!entry || entry->kind != GR_ENTRY_FILE || entry->size > MAX_RECEIPT_BYTES)
        return NULL;
    g_autoptr(GBytes) bytes = gr_entry_read(entry, NULL);
    return bytes ? g_strdup(g_bytes_get_data(bytes, NULL)) : NULL;
}

static void read_heading(Download *download, const char *owner, const char *text)
{
    g_auto(GStrv) parts = gr_download_match(download->heading, text);
    g_autofree char *ending = parts ? g_strconcat("_", parts[2], NULL) : NULL;
    if (!ending || !g_str_has_suffix(owner, ending))
        return;
    g_hash_table_insert(download->names, g_strdup(owner), g_strdup(parts[1]));
    if (!download->assignment)
        download->assignment = g_strndup(owner, strlen(owner) - strlen(parts[2]));
}

/* The student's comments come earlier in the text, and so cannot claim a file. */
static void read_listing(Download *download, GrItem *receipt, const char *text)
{
    const char *files = g_strrstr(text, "\nFiles:");
    g_autofree char *stem = g_strndup(receipt->name, strlen(receipt->name) - strlen(".txt"));
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(download->listing, files ? files : "", 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *original = g_match_info_fetch(match, 1);
        g_autofree char *stored = g_match_info_fetch(match, 2);
        GrItem *item = g_hash_table_lookup(download->items, stored);
        if (!item || item == receipt || !gr_path_is_plain(original) ||
            (!g_str_has_prefix(stored, stem) && g_regex_match(download->pattern, stored, 0, NULL)))
            continue;
        g_hash_table_insert(download->originals, item, g_steal_pointer(&original));
        g_hash_table_insert(download->receipts, item, receipt);
    }
}

/* Without a receipt to say so, the assignment is what all the names start with. */
static void read_receipts(Download *download, const GPtrArray *items)
{
    g_autofree char *common = NULL;
    GR_EACH (GrItem, item, items) {
        g_auto(GStrv) parts = gr_download_match(download->pattern, item->name);
        if (!parts)
            continue;
        common = common ? common : g_strdup(parts[OWNER]);
        size_t size = 0;
        while (common[size] && common[size] == parts[OWNER][size])
            size++;
        common[size] = '\0';
        g_autofree char *text = *parts[RECEIPT] ? read_text(item) : NULL;
        if (text) {
            read_heading(download, parts[OWNER], text);
            read_listing(download, item, text);
        }
    }
    const char *underscore = common ? strrchr(common, '_') : NULL;
    if (!download->assignment)
        download->assignment = underscore ? g_strndup(common, underscore + 1 - common) : NULL;
}

static char *find_username(const Download *download, char *owner)
{
    const char *assignment = download->assignment;
    bool fits = assignment && g_str_has_prefix(owner, assignment) && owner[strlen(assignment)];
    return fits ? owner + strlen(assignment) : owner;
}

static void add_piece(const Download *download, GPtrArray *pieces, GrItem *item)
{
    const GrItem *receipt = g_hash_table_lookup(download->receipts, item);
    g_auto(GStrv) parts = gr_download_match(download->pattern, (receipt ? receipt : item)->name);
    if (!parts)
        return;
    char *username = find_username(download, parts[OWNER]);
    GrPiece *piece = gr_pieces_add(pieces, item, parts[OWNER], username, parts[OWNER]);
    gr_piece_add_member(piece,
                        (GrPerson){.name = g_hash_table_lookup(download->names, parts[OWNER]),
                                   .username = username});
    const char *original =
        receipt ? g_hash_table_lookup(download->originals, item) : parts[ORIGINAL];
    piece->is_work = receipt || !*parts[RECEIPT];
    piece->original = gr_path_is_plain(original) ? g_strdup(original) : NULL;
    if (receipt && !g_str_has_suffix(item->name, original))
        piece->note = g_strdup_printf("Gave %s its name back; Blackboard had made it %s.", original,
                                      item->name);
    piece->attempt =
        g_strdup_printf("%s %s:%s:%s", parts[DATE], parts[HOUR], parts[MINUTE], parts[SECOND]);
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    piece->receipt.time = g_date_time_new_from_iso8601(piece->attempt, utc);
    piece->receipt.kind = piece->receipt.time ? GR_RECEIPT_WALL_CLOCK : GR_RECEIPT_UNKNOWN;
}

static bool recognises(const GPtrArray *items)
{
    return gr_download_prevails(items, PATTERN);
}

static bool group(const GPtrArray *items, GPtrArray *origins, GPtrArray *warnings,
                  GError **error G_GNUC_UNUSED)
{
    g_autoptr(GRegex) pattern = gr_download_pattern(PATTERN);
    g_autoptr(GRegex) heading = gr_download_pattern("^[^:\\n]+: *([^\\n]*) \\(([^()\\n]+)\\)");
    g_autoptr(GRegex) listing =
        gr_download_pattern("Original filename: ([^\\r\\n/]+)\\s+Filename: ([^\\r\\n]+)");
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) originals = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) receipts = g_hash_table_new(NULL, NULL);
    Download download = {pattern, heading, listing, by_name, names, originals, receipts};
    GR_EACH (GrItem, item, items)
        g_hash_table_insert(by_name, g_strdup(item->name), item);
    read_receipts(&download, items);

    g_autoptr(GPtrArray) pieces = gr_pieces_new();
    GR_EACH (GrItem, item, items)
        add_piece(&download, pieces, item);
    g_free(download.assignment);
    gr_download_warn_of_strays(items, pieces, "Blackboard", NULL, warnings);
    gr_download_group(pieces, GR_ORIGIN_DOWNLOAD, origins);
    return true;
}

const GrLayout gr_layout_blackboard = {recognises, group};
