#include "base/folder.h"

#include "base/error.h"
#include "base/file.h"
#include "base/list.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

static bool write_file(int root, const GrEntry *entry)
{
    g_auto(GrFd) fd = openat(root, entry->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                             entry->executable ? 0777 : 0666);
    off_t offset = entry->offset, end = entry->offset + entry->size;
    while (fd >= 0 && offset < end) {
        if (sendfile(fd, gr_spool_fd(entry->spool), &offset, end - offset) <= 0)
            return false;
    }
    return fd >= 0;
}

/* No path passes through a link, since a tree has only folders above an entry. */
static bool write_entry(int root, const GrEntry *entry)
{
    if (entry->kind == GR_ENTRY_FOLDER)
        return mkdirat(root, entry->path, 0777) == 0;
    if (entry->kind == GR_ENTRY_FILE)
        return write_file(root, entry);
    g_autoptr(GBytes) target = gr_entry_read(entry, NULL);
    return target && symlinkat(g_bytes_get_data(target, NULL), root, entry->path) == 0;
}

static bool fill_and_rename(const char *draft, const char *path, const GrTree *tree, GError **error)
{
    g_auto(GrFd) root = open(draft, O_PATH | O_DIRECTORY | O_CLOEXEC);
    g_autoptr(GPtrArray) entries = gr_tree_list(tree);
    GR_EACH (const GrEntry, entry, entries) {
        if (!write_entry(root, entry))
            return gr_fail_errno(error, GR_ERROR_INPUT, "cannot write %s/%s", path, entry->path);
    }
    return rename(draft, path) == 0 ||
           gr_fail_errno(error, GR_ERROR_INPUT, "cannot make the folder %s", path);
}

bool gr_folder_write(const char *path, const GrTree *tree, GError **error)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    g_autofree char *parent = g_path_get_dirname(whole);
    g_autofree char *draft = g_build_filename(parent, ".gradus-draft-XXXXXX", NULL);
    if (g_mkdir_with_parents(parent, 0777) < 0 || !g_mkdtemp_full(draft, 0777))
        return gr_fail_errno(error, GR_ERROR_INPUT, "cannot make the folder %s", path);
    if (fill_and_rename(draft, path, tree, error))
        return true;
    gr_folder_remove(draft);
    return false;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *place)
{
    (void)remove(path);
    return 0;
}

void gr_folder_remove(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}
