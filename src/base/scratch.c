#include "base/scratch.h"

#include "base/error.h"
#include "base/file.h"
#include "base/folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#define PREFIX "gradus-scratch-"

struct GrScratch {
    char *path;
    int lock;
};

/* Returns -1 unless the folder is ours, still there, and held by no one else. */
static int lock_folder(const char *path)
{
    g_auto(GrFd) fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    struct stat status;
    if (fd < 0 || flock(fd, LOCK_EX | LOCK_NB) < 0 || lstat(path, &status) < 0)
        return -1;
    return status.st_uid == geteuid() ? g_steal_fd(&fd) : -1;
}

GrScratch *gr_scratch_new(GError **error)
{
    /* Another run's sweep may take a new folder before we lock it. */
    for (int attempt = 0; attempt < 3; attempt++) {
        g_autofree char *path = g_canonicalize_filename(g_get_tmp_dir(), NULL);
        g_autofree char *folder = g_build_filename(path, PREFIX "XXXXXX", NULL);
        if (!g_mkdtemp(folder))
            break;
        int lock = lock_folder(folder);
        if (lock >= 0)
            return g_memdup2(&(GrScratch){g_steal_pointer(&folder), lock}, sizeof(GrScratch));
        rmdir(folder);
    }
    gr_fail_errno(error, GR_ERROR_MACHINE, "cannot make a temporary folder in %s", g_get_tmp_dir());
    return NULL;
}

void gr_scratch_free(GrScratch *scratch)
{
    gr_folder_remove(scratch->path);
    close(scratch->lock);
    g_free(scratch->path);
    g_free(scratch);
}

const char *gr_scratch_path(const GrScratch *scratch)
{
    return scratch->path;
}

void gr_scratch_sweep(void)
{
    g_autoptr(GDir) folder = g_dir_open(g_get_tmp_dir(), 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        if (!g_str_has_prefix(name, PREFIX))
            continue;
        g_autofree char *path = g_build_filename(g_get_tmp_dir(), name, NULL);
        g_auto(GrFd) lock = lock_folder(path);
        if (lock >= 0)
            gr_folder_remove(path);
    }
}
