#include "base/tree.h"

#include "base/file.h"
#include "base/glob.h"
#include "base/list.h"

#include <string.h>

struct GrTree {
    GTree *entries; /* path to GrEntry, which owns the path */
};

static void free_entry(void *data)
{
    GrEntry *entry = data;
    g_clear_pointer(&entry->spool, gr_spool_unref);
    g_free(entry->path);
    g_free(entry);
}

static int compare_paths(const void *a, const void *b, G_GNUC_UNUSED void *data)
{
    return strcmp(a, b);
}

GrTree *gr_tree_new(void)
{
    GrTree *tree = g_atomic_rc_box_new0(GrTree);
    tree->entries = g_tree_new_full(compare_paths, NULL, NULL, free_entry);
    return tree;
}

GrTree *gr_tree_ref(GrTree *tree)
{
    return g_atomic_rc_box_acquire(tree);
}

static void clear_tree(void *tree)
{
    g_tree_unref(((GrTree *)tree)->entries);
}

void gr_tree_unref(GrTree *tree)
{
    g_atomic_rc_box_release_full(tree, clear_tree);
}

static GPtrArray *list_with_prefix(const GrTree *tree, const char *prefix)
{
    GPtrArray *list = g_ptr_array_new();
    for (GTreeNode *node = g_tree_lower_bound(tree->entries, prefix);
         node && g_str_has_prefix(g_tree_node_key(node), prefix); node = g_tree_node_next(node))
        g_ptr_array_add(list, g_tree_node_value(node));
    return list;
}

GPtrArray *gr_tree_list(const GrTree *tree)
{
    return list_with_prefix(tree, "");
}

const GrEntry *gr_tree_find(const GrTree *tree, const char *path)
{
    return g_tree_lookup(tree->entries, path);
}

void gr_tree_add(GrTree *tree, const char *path, const GrEntry *entry)
{
    g_return_if_fail(gr_path_is_plain(path));
    const GrEntry *old = gr_tree_find(tree, path);
    if (old && old->kind == GR_ENTRY_FOLDER && entry->kind == GR_ENTRY_FOLDER)
        return;

    /* Copied first, as `path` and `entry` may belong to what is about to be replaced. */
    GrEntry *copy = g_memdup2(entry, sizeof *entry);
    copy->path = g_strdup(path);
    if (copy->spool)
        gr_spool_ref(copy->spool);
    if (old) {
        gr_tree_remove(tree, copy->path);
    } else if (strchr(copy->path, '/')) {
        g_autofree char *parent = g_path_get_dirname(copy->path);
        gr_tree_add(tree, parent, &(GrEntry){.kind = GR_ENTRY_FOLDER});
    }
    g_tree_insert(tree->entries, copy->path, copy);
}

bool gr_tree_add_bytes(GrTree *tree, const char *path, GrSpool *spool, GBytes *content,
                       GError **error)
{
    size_t size;
    const void *data = g_bytes_get_data(content, &size);
    GrEntry entry = {.spool = spool, .offset = gr_spool_size(spool), .size = (gint64)size};
    if (!gr_spool_append(spool, data, size, error))
        return false;
    gr_tree_add(tree, path, &entry);
    return true;
}

void gr_tree_overlay(GrTree *tree, const char *folder, const GrTree *top)
{
    g_autoptr(GPtrArray) entries = gr_tree_list(top);
    GR_EACH (const GrEntry, entry, entries) {
        g_autofree char *path = g_build_filename(folder ? folder : "", entry->path, NULL);
        gr_tree_add(tree, path, entry);
    }
}

void gr_tree_remove(GrTree *tree, const char *path)
{
    g_autofree char *prefix = g_strconcat(path, "/", NULL);
    g_autoptr(GPtrArray) beneath = list_with_prefix(tree, prefix);
    g_tree_remove(tree->entries, path);
    GR_EACH (const GrEntry, entry, beneath)
        g_tree_remove(tree->entries, entry->path);
}

GrTree *gr_tree_copy(const GrTree *tree)
{
    GrTree *copy = gr_tree_new();
    gr_tree_overlay(copy, NULL, tree);
    return copy;
}

GrTree *gr_tree_subtree(const GrTree *tree, const char *folder)
{
    g_autofree char *prefix = g_strconcat(folder, "/", NULL);
    g_autoptr(GPtrArray) beneath = list_with_prefix(tree, prefix);
    GrTree *subtree = gr_tree_new();
    GR_EACH (const GrEntry, entry, beneath)
        gr_tree_add(subtree, entry->path + strlen(prefix), entry);
    return subtree;
}

static bool is_beneath_match(const char *const *globs, const char *path)
{
    g_autofree char *above = g_strdup(path);
    for (char *end = strchr(above, '\0'); end; end = strrchr(above, '/')) {
        *end = '\0';
        for (const char *const *glob = globs; *glob; glob++) {
            if (gr_glob_matches(*glob, above))
                return true;
        }
    }
    return false;
}

GrTree *gr_tree_matching(const GrTree *tree, const char *const *globs, bool wanted)
{
    GrTree *found = gr_tree_new();
    g_autoptr(GPtrArray) entries = gr_tree_list(tree);
    GR_EACH (const GrEntry, entry, entries) {
        if (is_beneath_match(globs, entry->path) == wanted)
            gr_tree_add(found, entry->path, entry);
    }
    return found;
}

GBytes *gr_entry_read(const GrEntry *entry, GError **error)
{
    return gr_spool_read(entry->spool, entry->offset, entry->size, error);
}

char *gr_tree_hash(const GrTree *tree, GError **error)
{
    const gint64 chunk_size = 1 << 18;
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(GPtrArray) entries = gr_tree_list(tree);
    GR_EACH (const GrEntry, entry, entries) {
        g_autofree char *head = g_strdup_printf("%d %d %" G_GINT64_FORMAT " %s", entry->kind,
                                                entry->executable, entry->size, entry->path);
        g_checksum_update(sum, (const guchar *)head, (gssize)strlen(head) + 1);
        for (gint64 done = 0; done < entry->size; done += chunk_size) {
            gint64 size = MIN(chunk_size, entry->size - done);
            g_autoptr(GBytes) chunk =
                gr_spool_read(entry->spool, entry->offset + done, size, error);
            if (!chunk)
                return NULL;
            g_checksum_update(sum, g_bytes_get_data(chunk, NULL), size);
        }
    }
    return g_strdup(g_checksum_get_string(sum));
}
