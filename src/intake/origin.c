#include "intake/origin.h"

#include "base/archive.h"
#include "base/list.h"

#include <string.h>

void gr_origin_free(GrOrigin *origin)
{
    g_free(origin->name);
    g_clear_pointer(&origin->remote, gr_remote_free);
    g_ptr_array_unref(origin->items);
    g_ptr_array_unref(origin->members);
    g_clear_pointer(&origin->receipt.time, g_date_time_unref);
    g_ptr_array_unref(origin->notes);
    g_free(origin->fault);
    g_free(origin);
}

const char *gr_origin_name(const GrOrigin *origin)
{
    return origin->name;
}

const GPtrArray *gr_origin_members(const GrOrigin *origin)
{
    return origin->members;
}

GPtrArray *gr_origins_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)gr_origin_free);
}

GrOrigin *gr_origins_add(GPtrArray *origins, const char *name, GrOriginKind kind)
{
    /* Names become file names in the output, where these would mean something else. */
    bool is_usable = strspn(name, "./") < strlen(name);
    GrOrigin *origin = g_new0(GrOrigin, 1);
    origin->name = g_utf8_make_valid(is_usable ? name : "submission", -1);
    origin->kind = kind;
    origin->items = gr_items_new();
    origin->members = gr_people_new();
    origin->notes = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(origins, origin);
    return origin;
}

void gr_origins_add_remote(GPtrArray *origins, GrRemote *take_remote)
{
    g_autofree char *name = gr_remote_name(take_remote);
    gr_origins_add(origins, name, GR_ORIGIN_EXACT)->remote = take_remote;
}

void gr_origins_add_item(GPtrArray *origins, GrItem *item, GrOriginKind kind)
{
    GrRemote *remote = item->path && !item->fault ? gr_remote_from_folder(item->path) : NULL;
    if (remote) {
        gr_origins_add_remote(origins, remote);
        return;
    }
    size_t suffix = item->is_folder ? 0 : gr_archive_suffix_length(item->name);
    g_autofree char *name = g_strndup(item->name, strlen(item->name) - suffix);
    g_ptr_array_add(gr_origins_add(origins, name, kind)->items, gr_item_ref(item));
}

void gr_origins_make_unique(GPtrArray *origins)
{
    /* From a name to the last number given out for it; 0 until its first bearer is met. */
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    GR_EACH (const GrOrigin, origin, origins)
        g_hash_table_insert(numbers, g_strdup(origin->name), g_new0(guint, 1));

    GR_EACH (GrOrigin, origin, origins) {
        guint *number = g_hash_table_lookup(numbers, origin->name);
        if (*number == 0) {
            *number = 1;
            continue;
        }
        g_autofree char *shared = g_steal_pointer(&origin->name);
        do {
            g_free(origin->name);
            origin->name = g_strdup_printf("%s-%u", shared, ++*number);
        } while (g_hash_table_contains(numbers, origin->name));
    }
}
