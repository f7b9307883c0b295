#include "intake/download.h"

#include "base/list.h"
#include "intake/class.h"
#include "intake/names.h"

#include <string.h>

#define MAX_STRAYS_NAMED 20

static void free_piece(void *data)
{
    GrPiece *piece = data;
    g_free(piece->owner);
    g_free(piece->label);
    g_free(piece->id);
    g_free(piece->original);
    g_free(piece->note);
    g_free(piece->attempt);
    g_clear_pointer(&piece->receipt.time, g_date_time_unref);
    g_ptr_array_unref(piece->members);
    g_free(piece);
}

GPtrArray *gr_pieces_new(void)
{
    return g_ptr_array_new_with_free_func(free_piece);
}

/* A name is composed as a roster's is, though macOS decomposes it when unpacking. */
static char *clean(const char *text)
{
    if (!text || !*text)
        return NULL;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return g_utf8_normalize(valid, -1, G_NORMALIZE_NFC);
}

GrPiece *gr_pieces_add(GPtrArray *pieces, GrItem *item, const char *owner, const char *label,
                       const char *id)
{
    GrPiece *piece = g_new0(GrPiece, 1);
    piece->item = item;
    piece->owner = g_strdup(owner);
    piece->label = g_strdelimit(clean(*label ? label : id), "/", '_');
    piece->id = g_strdup(id);
    piece->is_work = true;
    piece->members = gr_people_new();
    g_ptr_array_add(pieces, piece);
    return piece;
}

void gr_piece_add_member(GrPiece *piece, GrPerson person)
{
    char **fields[] = {&person.name,       &person.email,  &person.username,
                       &person.student_id, &person.lms_id, &person.participant_id};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        *fields[i] = clean(*fields[i]);
    gr_people_add(piece->members, &person);
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        g_free(*fields[i]);
}

void gr_piece_mark_typed(GrPiece *piece, const char *kind)
{
    piece->is_work = false;
    piece->note = g_strdup_printf("A %s entry was submitted. Only files are graded.", kind);
}

GRegex *gr_download_pattern(const char *pattern)
{
    return g_regex_new(pattern, G_REGEX_RAW | G_REGEX_DOTALL | G_REGEX_DOLLAR_ENDONLY, 0, NULL);
}

GStrv gr_download_match(const GRegex *pattern, const char *text)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, text, 0, &match))
        return NULL;
    int count = g_regex_get_capture_count(pattern) + 1;
    GStrv groups = g_new0(char *, count + 1);
    for (int i = 0; i < count; i++)
        groups[i] =
            i < g_match_info_get_match_count(match) ? g_match_info_fetch(match, i) : g_strdup("");
    return groups;
}

bool gr_download_prevails(const GPtrArray *items, const char *pattern)
{
    g_autoptr(GRegex) regex = gr_download_pattern(pattern);
    guint matches = 0;
    guint rivals = 0;
    GR_EACH (const GrItem, item, items) {
        if (g_regex_match(regex, item->name, 0, NULL))
            matches++;
        else if (item->is_folder || gr_item_is_archive(item))
            rivals++;
    }
    return matches > 0 && matches >= rivals;
}

void gr_download_warn_of_strays(const GPtrArray *items, const GPtrArray *pieces, const char *lms,
                                const char *own_file, GPtrArray *warnings)
{
    g_autoptr(GHashTable) placed = g_hash_table_new(NULL, NULL);
    GR_EACH (const GrPiece, piece, pieces)
        g_hash_table_add(placed, piece->item);
    guint strays = 0;
    GR_EACH (const GrItem, item, items) {
        if (!g_hash_table_contains(placed, item) && g_strcmp0(item->name, own_file) != 0 &&
            strays++ < MAX_STRAYS_NAMED)
            gr_class_warn(warnings,
                          "%s is passed over: it is not named like the rest of this %s download. "
                          "If it is a student's work, grade it separately.",
                          item->name, lms);
    }
    if (strays > MAX_STRAYS_NAMED)
        gr_class_warn(warnings, "%u more entries are passed over.", strays - MAX_STRAYS_NAMED);
}

static int compare_times(const GrPiece *a, const GrPiece *b)
{
    if (a->receipt.time && b->receipt.time)
        return g_date_time_compare(a->receipt.time, b->receipt.time);
    return (a->receipt.time != NULL) - (b->receipt.time != NULL);
}

/* By owner, and then from the earliest to the latest. */
static int compare_pieces(const void *left, const void *right)
{
    const GrPiece *a = *(GrPiece *const *)left;
    const GrPiece *b = *(GrPiece *const *)right;
    int order = strcmp(a->owner, b->owner);
    order = order != 0 ? order : compare_times(a, b);
    order = order != 0 ? order : g_strcmp0(a->attempt, b->attempt);
    return order != 0 ? order : (a->serial > b->serial) - (a->serial < b->serial);
}

/* A later attempt that is only a comment does not take the work back. */
static const GrPiece *find_latest(const GPtrArray *own)
{
    const GrPiece *latest = NULL;
    GR_EACH (const GrPiece, piece, own) {
        if (!latest || piece->is_work || !latest->is_work)
            latest = piece;
    }
    return latest;
}

static void tell_of_attempts(GrOrigin *origin, const GPtrArray *own, const GrPiece *latest)
{
    guint attempts = 0;
    bool are_dated = true;
    const GrPiece *last = NULL;
    GR_EACH (const GrPiece, piece, own) {
        attempts += !last || g_strcmp0(last->attempt, piece->attempt) != 0;
        are_dated = are_dated && piece->receipt.time;
        last = piece;
    }
    if (attempts < 2)
        return;
    origin->has_earlier_attempts = true;
    if (!are_dated)
        origin->fault = g_strdup_printf(
            "the download holds %u attempts, and their dates cannot be read to find the latest",
            attempts);
    g_ptr_array_add(origin->notes,
                    g_strdup_printf("Of %u attempts, the latest%s is graded: that of %s.", attempts,
                                    compare_times(last, latest) > 0 ? " with files" : "",
                                    latest->attempt));
}

static void add_work(GrOrigin *origin, const GrPiece *piece, GHashTable *names)
{
    if (!piece->item) {
        g_free(origin->fault);
        origin->fault = g_strdup("the download lists this submission, but lacks its files");
        return;
    }
    if (piece->original) {
        g_free(piece->item->name);
        piece->item->name = g_strdup(piece->original);
        piece->item->keeps_folder = piece->item->is_folder;
        if (!g_hash_table_add(names, piece->original))
            g_ptr_array_add(origin->notes,
                            g_strdup_printf("%s was sent more than once; the latest is graded.",
                                            piece->original));
    }
    g_ptr_array_add(origin->items, gr_item_ref(piece->item));
}

static void add_origin(GPtrArray *origins, const GPtrArray *own, bool needs_id, GrOriginKind kind)
{
    const GrPiece *latest = find_latest(own);
    g_autofree char *name = g_strconcat(latest->label, needs_id ? "-" : NULL, latest->id, NULL);
    GrOrigin *origin = gr_origins_add(origins, name, kind);
    gr_people_extend(origin->members, latest->members);
    origin->receipt.kind = latest->receipt.kind;
    origin->receipt.time = latest->receipt.time ? g_date_time_ref(latest->receipt.time) : NULL;
    tell_of_attempts(origin, own, latest);

    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    GR_EACH (const GrPiece, piece, own) {
        if (g_strcmp0(piece->attempt, latest->attempt) != 0)
            continue;
        origin->receipt.is_marked_late |= piece->receipt.is_marked_late;
        if (piece->note)
            g_ptr_array_add(origin->notes, g_strdup(piece->note));
        if (piece->is_work)
            add_work(origin, piece, names);
    }
    if (!latest->is_work && !origin->fault)
        origin->fault = g_strdup("no file was submitted, only text, a link or a comment; read it "
                                 "in the LMS and grade it there");
}

static GHashTable *find_shared_labels(const GPtrArray *pieces)
{
    g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTable *shared = g_hash_table_new(g_str_hash, g_str_equal);
    GR_EACH (const GrPiece, piece, pieces) {
        const char *other = g_hash_table_lookup(owners, piece->label);
        if (other && !g_str_equal(other, piece->owner))
            g_hash_table_add(shared, piece->label);
        g_hash_table_insert(owners, piece->label, piece->owner);
    }
    return shared;
}

static int compare_origins(const void *a, const void *b)
{
    return gr_name_compare((*(GrOrigin *const *)a)->name, (*(GrOrigin *const *)b)->name);
}

void gr_download_group(GPtrArray *pieces, GrOriginKind kind, GPtrArray *origins)
{
    g_ptr_array_sort(pieces, compare_pieces);
    g_autoptr(GHashTable) shared = find_shared_labels(pieces);
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    for (guint i = 0; i < pieces->len; i++) {
        GrPiece *piece = pieces->pdata[i];
        g_ptr_array_add(own, piece);
        if (i + 1 < pieces->len &&
            g_str_equal(((GrPiece *)pieces->pdata[i + 1])->owner, piece->owner))
            continue;
        add_origin(origins, own, g_hash_table_contains(shared, piece->label), kind);
        g_ptr_array_set_size(own, 0);
    }
    g_ptr_array_sort(origins, compare_origins);
}
