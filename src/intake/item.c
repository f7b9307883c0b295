#include "intake/item.h"

#include "base/archive.h"
#include "base/error.h"
#include "base/folder.h"
#include "base/list.h"
#include "base/quantity.h"

GrItem *gr_item_new(const char *name, bool is_folder)
{
    GrItem *item = g_atomic_rc_box_new0(GrItem);
    item->name = g_strdup(name);
    item->is_folder = is_folder;
    item->notes = g_ptr_array_new_with_free_func(g_free);
    item->entries = g_ptr_array_new();
    return item;
}

GrItem *gr_item_ref(GrItem *item)
{
    return g_atomic_rc_box_acquire(item);
}

static void clear_item(void *data)
{
    GrItem *item = data;
    g_free(item->name);
    g_free(item->fault);
    g_free(item->path);
    g_ptr_array_unref(item->notes);
    g_ptr_array_unref(item->entries);
    g_clear_pointer(&item->archive, gr_tree_unref);
}

void gr_item_unref(GrItem *item)
{
    g_atomic_rc_box_release_full(item, clear_item);
}

GPtrArray *gr_items_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)gr_item_unref);
}

bool gr_item_is_archive(const GrItem *item)
{
    return !item->is_folder && gr_archive_suffix_length(item->name) > 0;
}

static GrTree *gather(const GrItem *item, const GPtrArray *entries, GError **error)
{
    g_autoptr(GrTree) tree = gr_tree_new();
    gint64 bytes = 0;
    GR_EACH (const GrEntry, entry, entries) {
        bytes += entry->size;
        gr_tree_add(tree, item->is_folder ? entry->path + item->prefix_length : item->name, entry);
    }
    if (bytes <= GR_TREE_MAX_BYTES && entries->len <= GR_TREE_MAX_ENTRIES)
        return g_steal_pointer(&tree);

    g_autofree char *limit = gr_size_format(GR_TREE_MAX_BYTES);
    gr_fail(error, GR_ERROR_INPUT, "%s is past the limit of %s in %d files and folders", item->name,
            limit, GR_TREE_MAX_ENTRIES);
    return NULL;
}

GrTree *gr_item_read(const GrItem *item, GPtrArray *notes, GError **error)
{
    if (item->fault) {
        gr_fail(error, GR_ERROR_INPUT, "%s", item->fault);
        return NULL;
    }
    GR_EACH (const char, note, item->notes)
        g_ptr_array_add(notes, g_strdup(note));
    if (!item->path)
        return gather(item, item->entries, error);

    GrFolderOptions options = {.distrust_hard_links = true, .left_out = notes};
    g_autoptr(GrTree) tree = gr_folder_read(item->path, &options, error);
    if (!tree || item->is_folder)
        return g_steal_pointer(&tree);
    g_autoptr(GPtrArray) entries = gr_tree_list(tree);
    return gather(item, entries, error);
}
