/* Files into and out of a sandbox. The supervisor does the opening, inside it. */
#include "sandbox/sandbox_private.h"

#include "base/error.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/list.h"
#include "base/quantity.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static bool looks_built(const char *path)
{
    static const char *const suffixes[] = {".o",   ".a",     ".so", ".out",
                                           ".exe", ".class", ".hi", NULL};
    const char *slash = strrchr(path, '/');
    const char *dot = strrchr(slash ? slash : path, '.');
    return !dot || g_strv_contains(suffixes, dot);
}

static void put_entry(const GrSandbox *sandbox, const GrEntry *entry, GrWire *request)
{
    gr_wire_put_number(request, entry->kind == GR_ENTRY_FOLDER ? S_IFDIR | 0755
                                : entry->kind == GR_ENTRY_LINK ? S_IFLNK
                                : entry->executable            ? S_IFREG | 0755
                                                               : S_IFREG | 0644);
    gr_wire_put_text(request, entry->path);
    gr_wire_put_number(request, entry->offset);
    gr_wire_put_number(request, entry->size);
    /* Times on a student's disk must not decide a grade. What looks built is older than the rest,
     * so that `make` never takes a submitted binary for up to date. */
    gr_wire_put_number(request, sandbox->started_s - (looks_built(entry->path) ? 120 : 60));
}

bool gr_sandbox_put_at(GrSandbox *sandbox, const char *folder, const GrTree *tree, GError **error)
{
    g_autoptr(GPtrArray) list = gr_tree_list(tree);
    const GrEntry *const *entries = (const GrEntry *const *)list->pdata;
    guint start = 0;
    /* One request for each stretch of entries that share a spool. */
    do {
        const GrSpool *spool = NULL;
        guint end = start;
        for (; end < list->len && (!spool || !entries[end]->spool || entries[end]->spool == spool);
             end++)
            spool = spool ? spool : entries[end]->spool;

        g_auto(GrWire) request = gr_wire_new(GR_WIRE_PUT);
        request.fd = spool ? gr_spool_fd(spool) : -1;
        gr_wire_put_text(&request, folder);
        gr_wire_put_number(&request, end - start);
        for (; start < end; start++)
            put_entry(sandbox, entries[start], &request);
        if (!gr_link_call(&sandbox->link, &request, NULL, error))
            return false;
    } while (start < list->len);
    return true;
}

bool gr_sandbox_put(GrSandbox *sandbox, const GrTree *tree, GError **error)
{
    return gr_sandbox_put_at(sandbox, GR_PATH_WORK, tree, error);
}

bool gr_sandbox_lock(GrSandbox *sandbox, const GrTree *tree, GError **error)
{
    g_autoptr(GPtrArray) entries = gr_tree_list(tree);
    g_auto(GrWire) request = gr_wire_new(GR_WIRE_LOCK);
    gr_wire_put_number(&request, entries->len);
    GR_EACH (const GrEntry, entry, entries)
        gr_wire_put_text(&request, entry->path);
    return gr_link_call(&sandbox->link, &request, NULL, error);
}

static bool ask_about(GrSandbox *sandbox, GrWireType type, const char *path, GrWire *reply,
                      GError **error)
{
    g_autofree char *absolute = g_canonicalize_filename(path, GR_PATH_WORK);
    g_auto(GrWire) request = gr_wire_new(type);
    gr_wire_put_text(&request, absolute);
    return gr_link_call(&sandbox->link, &request, reply, error);
}

bool gr_sandbox_remove(GrSandbox *sandbox, const char *path, GError **error)
{
    return ask_about(sandbox, GR_WIRE_REMOVE, path, NULL, error);
}

static char *find_problem(GrWire *reply, gint64 max_bytes)
{
    int failure = (int)gr_wire_get_number(reply);
    mode_t type = gr_wire_get_number(reply);
    if (failure == ENOENT || failure == ENOTDIR)
        return g_strdup(GR_CAPTURE_ABSENT);
    if (failure == ELOOP)
        return g_strdup("is a symbolic link, or lies behind one");
    if (failure != 0)
        return g_strdup_printf("cannot be read (%s)", g_strerror(failure));
    if (!S_ISREG(type))
        return g_strdup(S_ISDIR(type) ? "is a folder, not a file" : "is not a regular file");
    struct stat status;
    if (fstat(reply->fd, &status) == 0 && status.st_size <= max_bytes)
        return NULL;
    g_autofree char *limit = gr_size_format(max_bytes);
    return g_strdup_printf("is larger than the limit of %s", limit);
}

GrCapture *gr_sandbox_capture(GrSandbox *sandbox, const char *path, gint64 max_bytes,
                              GError **error)
{
    g_auto(GrWire) reply = gr_wire_new(GR_WIRE_DONE);
    if (!ask_about(sandbox, GR_WIRE_OPEN, path, &reply, error))
        return NULL;
    GrCapture *capture = g_new0(GrCapture, 1);
    capture->problem = find_problem(&reply, max_bytes);
    g_autoptr(GError) cause = NULL;
    if (!capture->problem && !(capture->content = gr_fd_read_all(reply.fd, max_bytes, &cause)))
        capture->problem = g_strdup(cause->message);
    return capture;
}

int gr_sandbox_open_folder(GrSandbox *sandbox, const char *path, GError **error)
{
    g_auto(GrWire) reply = gr_wire_new(GR_WIRE_DONE);
    if (!ask_about(sandbox, GR_WIRE_OPEN, path, &reply, error))
        return -1;
    if (reply.fd < 0)
        gr_fail(error, GR_ERROR_INPUT, "%s is not a folder that can be read", path);
    reply.owns_fd = false;
    return reply.fd;
}

GrTree *gr_sandbox_read_folder(GrSandbox *sandbox, const char *path, GError **error)
{
    g_auto(GrFd) folder = gr_sandbox_open_folder(sandbox, path, error);
    return folder < 0 ? NULL : gr_folder_read_fd(folder, NULL, error);
}
