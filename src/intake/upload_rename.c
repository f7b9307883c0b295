/* Gives files the names that the assignment knows them by. */
#include "intake/upload.h"

#include "base/glob.h"
#include "base/list.h"
#include "intake/names.h"

#include <string.h>

/* From a folded path to the paths (char *) that fold to it. Paths since moved stay listed. */
typedef GHashTable Spellings;

static void learn(Spellings *spellings, const GrTree *tree, const char *folder)
{
    g_autoptr(GPtrArray) entries = gr_tree_list(tree);
    GR_EACH (const GrEntry, entry, entries) {
        char *path = g_build_filename(folder, entry->path, NULL);
        g_autofree char *folded = gr_name_fold(path);
        GPtrArray *paths = g_hash_table_lookup(spellings, folded);
        if (!paths) {
            paths = g_ptr_array_new_with_free_func(g_free);
            g_hash_table_insert(spellings, g_steal_pointer(&folded), paths);
        }
        g_ptr_array_add(paths, path);
    }
}

/* `spellings` may be NULL when `from` is a file. */
static void move(GrUpload *upload, Spellings *spellings, const char *from, const char *to)
{
    g_autofree char *old = g_strdup(from);
    g_autoptr(GrTree) content = gr_tree_subtree(upload->files, old);
    gr_tree_add(upload->files, to, gr_tree_find(upload->files, old));
    gr_tree_overlay(upload->files, to, content);
    gr_tree_remove(upload->files, old);
    if (spellings)
        learn(spellings, content, to);
    gr_upload_note(upload, "Renamed %s to %s, the name that the assignment expects.", old, to);
}

/* Returns whether something is at `path` afterwards. */
static bool respell_path(GrUpload *upload, Spellings *spellings, const char *path, bool is_folder)
{
    if (gr_tree_find(upload->files, path))
        return true;
    g_autofree char *folded = gr_name_fold(path);
    const GPtrArray *paths = g_hash_table_lookup(spellings, folded);
    if (!paths)
        return false;

    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    GR_EACH (char, other, paths) {
        const GrEntry *entry = gr_tree_find(upload->files, other);
        if (entry && gr_expected_spells(upload->expected, other))
            return false;
        if (entry && (entry->kind == GR_ENTRY_FOLDER) == is_folder)
            g_ptr_array_add(candidates, other);
    }
    if (candidates->len == 1) {
        move(upload, spellings, candidates->pdata[0], path);
    } else if (candidates->len > 1) {
        g_autofree char *list = gr_upload_list(candidates);
        gr_upload_note(upload, "Expected %s, but found %s. None was chosen.", path, list);
        gr_upload_mark_doubt(upload);
    }
    return candidates->len == 1;
}

/* MAIN.C becomes MAIN.c for `*.c`. */
static void respell_extensions(GrUpload *upload, const char *glob)
{
    const char *wanted = gr_name_extension(glob);
    g_autoptr(GPtrArray) entries = gr_tree_list(upload->files);
    GR_EACH (const GrEntry, entry, entries) {
        const char *extension = gr_name_extension(entry->path);
        if (entry->kind != GR_ENTRY_FILE || g_ascii_strcasecmp(extension, wanted) != 0 ||
            gr_expected_spells(upload->expected, entry->path))
            continue;
        g_autofree char *path =
            g_strdup_printf("%.*s%s", (int)(extension - entry->path), entry->path, wanted);
        g_autofree char *own_glob = g_strconcat("*", extension, NULL);
        if (!gr_tree_find(upload->files, path) && gr_glob_matches(glob, path) &&
            !gr_expected_spells(upload->expected, own_glob))
            move(upload, NULL, entry->path, path);
    }
}

static void respell_mention(GrUpload *upload, Spellings *spellings, const GrMention *mention)
{
    size_t literal = strcspn(mention->path, "*?[");
    for (size_t i = 0; i < literal; i++) {
        g_autofree char *folder = mention->path[i] == '/' ? g_strndup(mention->path, i) : NULL;
        if (folder && !respell_path(upload, spellings, folder, true))
            return;
    }
    if (mention->is_glob)
        respell_extensions(upload, mention->path);
    else
        respell_path(upload, spellings, mention->path, !(mention->flags & GR_MENTION_FILE));
}

void gr_upload_respell(GrUpload *upload)
{
    g_autoptr(GHashTable) spellings =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    learn(spellings, upload->files, "");
    /* Whole names first: they say more than a pattern does. */
    for (int globs = 0; globs <= 1; globs++) {
        GR_EACH (const GrMention, mention, gr_expected_mentions(upload->expected)) {
            if (mention->is_glob == globs &&
                (mention->flags & (GR_MENTION_FILE | GR_MENTION_FOLDER)))
                respell_mention(upload, spellings, mention);
        }
    }
}

static GPtrArray *list_names(const GrUpload *upload, const char *extension, GrMentionFlags flags)
{
    GPtrArray *names = g_ptr_array_new();
    GR_EACH (const GrMention, mention, gr_expected_mentions(upload->expected)) {
        if ((mention->flags & flags) == flags && !mention->is_glob &&
            g_ascii_strcasecmp(gr_name_extension(mention->path), extension) == 0)
            g_ptr_array_add(names, mention->path);
    }
    return names;
}

void gr_upload_name_lone_file(GrUpload *upload)
{
    g_autoptr(GPtrArray) entries = gr_tree_list(upload->files);
    const char *path = entries->len == 1 ? ((const GrEntry *)entries->pdata[0])->path : NULL;
    if (!path || gr_expected_spells(upload->expected, path))
        return;
    const char *extension = gr_name_extension(path);
    g_autoptr(GPtrArray) required = list_names(upload, extension, GR_MENTION_REQUIRED);
    g_autoptr(GPtrArray) used = list_names(upload, extension, GR_MENTION_FILE | GR_MENTION_DIRECT);
    const GPtrArray *names = required->len > 0 ? required : used;
    if (names->len == 1) {
        move(upload, NULL, path, names->pdata[0]);
    } else if (names->len > 1) {
        g_autofree char *list = gr_upload_list(names);
        gr_upload_note(upload, "Expected %s, but found only %s. It was not renamed.", list, path);
        gr_upload_mark_doubt(upload);
    }
}
