#include "environment/closed.h"

#include "base/error.h"

#include <fts.h>
#include <sys/stat.h>
#include <unistd.h>

bool gr_closed_matters(const GrAssignment *assignment)
{
    return assignment->has_root && assignment->needs.scripts && !assignment->needs.go_version;
}

/* From path to mode. */
static GHashTable *find_closed(char *root, GError **error)
{
    FTS *walk = fts_open((char *[]){root, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (!walk) {
        gr_fail_errno(error, GR_ERROR_MACHINE, "cannot read %s", root);
        return NULL;
    }
    GHashTable *modes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const FTSENT *entry; (entry = fts_read(walk));) {
        mode_t needed = entry->fts_info == FTS_D ? 05 : entry->fts_info == FTS_F ? 04 : 0;
        if (entry->fts_level > 0 && (entry->fts_statp->st_mode & needed) != needed)
            g_hash_table_insert(modes, g_strdup(entry->fts_path),
                                GUINT_TO_POINTER(entry->fts_statp->st_mode));
    }
    fts_close(walk);
    return modes;
}

bool gr_closed_seal(const GrLayer *layer, GError **error)
{
    /* An ordinary user's build loses owners, so a mode could shut out the file's own user. */
    if (geteuid() != 0)
        return gr_layer_seal(layer, error);
    g_autofree char *root = g_build_filename(layer->folder, "root", NULL);
    g_autoptr(GHashTable) modes = find_closed(root, error);
    if (!modes || !gr_layer_seal(layer, error))
        return false;
    GHashTableIter each;
    g_hash_table_iter_init(&each, modes);
    for (void *path, *mode; g_hash_table_iter_next(&each, &path, &mode);) {
        struct stat sealed;
        /* What root could not hand over would be closed to the sandbox's root as well. */
        if (lstat(path, &sealed) < 0 || sealed.st_uid == 0)
            continue;
        if (chmod(path, (sealed.st_mode & 01700) | (GPOINTER_TO_UINT(mode) & 077)) < 0)
            return gr_fail_errno(error, GR_ERROR_MACHINE, "cannot finish %s", (char *)path);
    }
    return true;
}
