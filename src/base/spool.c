#include "base/spool.h"

#include "base/error.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>

struct GrSpool {
    int fd;
    gint64 size;
};

GrSpool *gr_spool_new(GError **error)
{
    /* Not O_TMPFILE, which some file systems lack. */
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "gradus-spool-XXXXXX", NULL);
    int fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (fd < 0) {
        gr_fail_errno(error, GR_ERROR_MACHINE, "cannot make a temporary file in %s",
                      g_get_tmp_dir());
        return NULL;
    }
    unlink(path);
    GrSpool *spool = g_atomic_rc_box_new0(GrSpool);
    spool->fd = fd;
    return spool;
}

GrSpool *gr_spool_ref(GrSpool *spool)
{
    return g_atomic_rc_box_acquire(spool);
}

static void clear_spool(void *spool)
{
    close(((GrSpool *)spool)->fd);
}

void gr_spool_unref(GrSpool *spool)
{
    g_atomic_rc_box_release_full(spool, clear_spool);
}

gint64 gr_spool_size(const GrSpool *spool)
{
    return spool->size;
}

bool gr_spool_append(GrSpool *spool, const void *data, size_t size, GError **error)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = pwrite(spool->fd, (const char *)data + done, size - done, spool->size);
        if (count < 0)
            return gr_fail_errno(error, GR_ERROR_MACHINE, "cannot write a temporary file in %s",
                                 g_get_tmp_dir());
        done += count;
        spool->size += count;
    }
    return true;
}

GBytes *gr_spool_read(const GrSpool *spool, gint64 offset, gint64 size, GError **error)
{
    g_autofree char *data = g_malloc(size + 1);
    for (gint64 done = 0; done < size;) {
        errno = EIO;
        ssize_t count = pread(spool->fd, data + done, size - done, offset + done);
        if (count <= 0) {
            gr_fail_errno(error, GR_ERROR_MACHINE, "cannot read a temporary file");
            return NULL;
        }
        done += count;
    }
    data[size] = '\0';
    return g_bytes_new_take(g_steal_pointer(&data), size);
}

int gr_spool_fd(const GrSpool *spool)
{
    return spool->fd;
}
