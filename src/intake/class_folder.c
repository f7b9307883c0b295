#include "intake/class.h"

#include "base/error.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DIR, closedir)

static bool is_skipped(const char *path, const char *const *skip)
{
    struct stat entry;
    struct stat other;
    if (!skip || stat(path, &entry) != 0)
        return false;
    for (; *skip; skip++) {
        if (stat(*skip, &other) == 0 && other.st_dev == entry.st_dev &&
            other.st_ino == entry.st_ino)
            return true;
    }
    return false;
}

/* Where students can write to the class's folder, a link of theirs could lead to the solution. */
static char *find_link_fault(const GrItem *item, uid_t link_owner, uid_t class_owner)
{
    if (link_owner != class_owner && link_owner != geteuid() && link_owner != 0)
        return g_strdup_printf("%s is a link that another user made, so it is not followed",
                               item->path);
    if (!g_file_test(item->path, G_FILE_TEST_IS_DIR))
        return g_strdup_printf("%s is a link that does not lead to a folder", item->path);
    return NULL;
}

/* Returns NULL for what can be no one's work. */
static GrItem *make_item(const char *path, const char *name, uid_t class_owner)
{
    g_autoptr(GrItem) item = gr_item_new(name, true);
    item->path = g_strdup(path);
    struct stat status;
    if (lstat(path, &status) != 0)
        item->fault = g_strdup_printf("%s: %s", path, g_strerror(errno));
    else if (S_ISLNK(status.st_mode))
        item->fault = find_link_fault(item, status.st_uid, class_owner);
    else if (S_ISREG(status.st_mode))
        item->is_folder = false;
    else if (!S_ISDIR(status.st_mode))
        return NULL;
    return g_steal_pointer(&item);
}

GPtrArray *gr_class_list_folder(const char *path, const char *const *skip, GPtrArray *warnings,
                                const GrCancel *cancel, GError **error)
{
    g_autoptr(DIR) folder = opendir(path);
    struct stat status;
    if (!folder || fstat(dirfd(folder), &status) != 0) {
        gr_fail_errno(error, GR_ERROR_INPUT, "%s", path);
        return NULL;
    }
    g_autoptr(GPtrArray) items = gr_items_new();
    const struct dirent *entry;
    for (errno = 0; (entry = readdir(folder)); errno = 0) {
        if (!gr_cancel_check(cancel, error))
            return NULL;
        g_autofree char *entry_path = g_build_filename(path, entry->d_name, NULL);
        if (gr_class_hides(entry->d_name) || is_skipped(entry_path, skip))
            continue;
        GrItem *item = make_item(entry_path, entry->d_name, status.st_uid);
        if (item)
            g_ptr_array_add(items, item);
        else
            gr_class_warn(warnings, "%s is passed over: it is no file or folder.", entry->d_name);
    }
    if (errno != 0) {
        gr_fail_errno(error, GR_ERROR_INPUT, "%s", path);
        return NULL;
    }
    return g_steal_pointer(&items);
}
