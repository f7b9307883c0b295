#include "environment/traces.h"

#include "base/folder.h"
#include "base/list.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

/* A time that no read leaves. */
static const struct timespec unread[] = {{.tv_sec = 1}, {.tv_nsec = UTIME_OMIT}};

GrTraces gr_traces_begin(int folder, const GrTree *before, const char *prefix)
{
    g_autoptr(GPtrArray) entries = gr_tree_list(before);
    (void)futimens(folder, unread);
    GR_EACH (const GrEntry, entry, entries)
        (void)utimensat(folder, entry->path, unread, AT_SYMLINK_NOFOLLOW);
    return (GrTraces){folder, before, prefix};
}

static bool was_used(const GrTraces *traces, const char *path, const GrEntry *entry)
{
    struct stat now;
    if (fstatat(traces->folder, path, &now, AT_SYMLINK_NOFOLLOW) < 0 ||
        now.st_atime != unread[0].tv_sec)
        return true;
    return entry && entry->kind == GR_ENTRY_FILE &&
           (now.st_nlink > 1 || now.st_size != entry->size ||
            entry->executable != !!(now.st_mode & S_IXUSR));
}

void gr_traces_list_used(const GrTraces *traces, json_t *used)
{
    if (was_used(traces, traces->prefix ? traces->prefix : ".", NULL))
        json_array_append_new(used, json_string(""));
    size_t skipped = traces->prefix ? strlen(traces->prefix) + 1 : 0;
    g_autoptr(GPtrArray) entries = gr_tree_list(traces->before);
    GR_EACH (const GrEntry, entry, entries) {
        if (strlen(entry->path) <= skipped || !was_used(traces, entry->path, entry))
            continue;
        g_autofree char *escaped = g_uri_escape_string(entry->path + skipped, "/", false);
        json_array_append_new(used, json_string(escaped));
    }
}

static bool is_hidden(int folder, const char *path)
{
    struct stat now;
    return fstatat(folder, path, &now, AT_SYMLINK_NOFOLLOW) < 0 || !(now.st_mode & S_IROTH);
}

char *gr_traces_find_hidden(const GrTraces *traces)
{
    if (is_hidden(traces->folder, "."))
        return g_strdup("");
    g_autoptr(GPtrArray) entries = gr_tree_list(traces->before);
    GR_EACH (const GrEntry, entry, entries) {
        if (is_hidden(traces->folder, entry->path))
            return g_strdup(entry->path);
    }
    return NULL;
}

static bool is_same(const GrEntry *old, const GrEntry *entry)
{
    if (!old || old->kind != entry->kind || entry->kind == GR_ENTRY_FOLDER)
        return old && old->kind == entry->kind;
    g_autoptr(GBytes) was = gr_entry_read(old, NULL), is = gr_entry_read(entry, NULL);
    return old->executable == entry->executable && was && is && g_bytes_equal(was, is);
}

bool gr_traces_keep_changes(const GrTraces *traces, const char *path, GError **error)
{
    g_autoptr(GrTree) after = gr_folder_read_fd(traces->folder, NULL, error);
    if (!after) {
        g_prefix_error(error, "what the scripts left beside the assignment's files: ");
        return false;
    }
    g_autoptr(GrTree) changes = gr_tree_new();
    g_autoptr(GPtrArray) entries = gr_tree_list(after);
    GR_EACH (const GrEntry, entry, entries) {
        if (!is_same(gr_tree_find(traces->before, entry->path), entry))
            gr_tree_add(changes, entry->path, entry);
    }
    return gr_folder_write(path, changes, error);
}
