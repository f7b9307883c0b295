#include "engine/capture.h"

#include "base/error.h"
#include "base/glob.h"
#include "base/list.h"
#include "base/quantity.h"

#include <dirent.h>
#include <unistd.h>

#define MAX_GLOB_BYTES (256 * GR_MIB)

enum {
    MAX_GLOB_FILES = 10000
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DIR, closedir)

static const GrCapture *capture(GrSandbox *sandbox, const GrStep *step, const char *path,
                                GHashTable *captures, GError **error)
{
    GrCapture *file = gr_sandbox_capture(sandbox, path, step->limits.output_bytes, error);
    if (file)
        g_hash_table_insert(captures, g_strdup(path), file);
    return file;
}

/* Stops one past the limit. */
static bool list_matches(GrSandbox *sandbox, const char *glob, GPtrArray *paths, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(glob);
    g_autofree char *pattern = g_path_get_basename(glob);
    g_autoptr(GError) cause = NULL;
    int fd = gr_sandbox_open_folder(sandbox, folder, &cause);
    if (fd < 0) {
        if (g_error_matches(cause, GR_ERROR, GR_ERROR_INPUT))
            return true;
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    g_autoptr(DIR) listing = fdopendir(fd);
    if (!listing) {
        gr_fail_errno(error, GR_ERROR_MACHINE, "cannot list %s", folder);
        close(fd);
        return false;
    }
    const char *prefix = g_str_equal(folder, ".") ? "" : folder;
    for (struct dirent *entry; paths->len <= MAX_GLOB_FILES && (entry = readdir(listing));) {
        if (entry->d_type != DT_DIR && gr_glob_matches(pattern, entry->d_name))
            g_ptr_array_add(paths, g_build_filename(prefix, entry->d_name, NULL));
    }
    return true;
}

static bool capture_matches(GrSandbox *sandbox, const GrStep *step, const char *glob,
                            GHashTable *captures, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    if (!list_matches(sandbox, glob, paths, error))
        return false;
    gint64 room = paths->len > MAX_GLOB_FILES ? -1 : MAX_GLOB_BYTES;
    for (guint i = 0; i < paths->len && room >= 0; i++) {
        const GrCapture *file = capture(sandbox, step, paths->pdata[i], captures, error);
        if (!file)
            return false;
        room -= file->content ? (gint64)g_bytes_get_size(file->content) : 0;
    }
    if (room >= 0)
        return true;
    GR_EACH (const char, path, paths)
        g_hash_table_remove(captures, path);
    g_autofree char *size = gr_size_format(MAX_GLOB_BYTES);
    GrCapture *refusal = g_new0(GrCapture, 1);
    refusal->problem = g_strdup_printf("matches more than %d files or %s", MAX_GLOB_FILES, size);
    g_hash_table_insert(captures, g_strdup(glob), refusal);
    return true;
}

bool gr_capture_clear(GrSandbox *sandbox, const GrStep *step, GError **error)
{
    for (char **glob = step->capture_globs; step->clears_capture_globs && glob && *glob;) {
        g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
        if (!list_matches(sandbox, *glob, paths, error))
            return false;
        GR_EACH (const char, path, paths) {
            if (!gr_sandbox_remove(sandbox, path, error))
                return false;
        }
        glob += paths->len <= MAX_GLOB_FILES;
    }
    return true;
}

bool gr_capture_files(GrSandbox *sandbox, const GrStep *step, GHashTable *captures, GError **error)
{
    GR_EACH (const GrCheck, check, step->checks) {
        if (check->source == GR_SOURCE_FILE &&
            !capture(sandbox, step, check->path, captures, error))
            return false;
    }
    for (char **path = step->captures; path && *path; path++) {
        if (!capture(sandbox, step, *path, captures, error))
            return false;
    }
    for (char **glob = step->capture_globs; glob && *glob; glob++) {
        if (!capture_matches(sandbox, step, *glob, captures, error))
            return false;
    }
    return true;
}
