/* The teacher's upload: a folder, or an archive of one. */
#include "base/archive.h"
#include "base/error.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/list.h"
#include "formats/gradescope/gradescope.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

static bool is_archive(const char *path)
{
    return gr_archive_suffix_length(path) > 0 && g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static char *folder_of(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_DIR) ? g_strdup(path) : g_path_get_dirname(path);
}

static GrTree *unwrap(GrTree *tree)
{
    gr_tree_remove(tree, "__MACOSX");
    gr_tree_remove(tree, ".DS_Store");
    g_autoptr(GPtrArray) entries = gr_tree_list(tree);
    const GrEntry *top = entries->len > 0 ? entries->pdata[0] : NULL;
    if (!top || top->kind != GR_ENTRY_FOLDER)
        return gr_tree_ref(tree);
    GR_EACH (const GrEntry, entry, entries) {
        if (!gr_path_is_within(entry->path, top->path))
            return gr_tree_ref(tree);
    }
    return gr_tree_subtree(tree, top->path);
}

static GrTree *read_archive(const char *path, GError **error)
{
    g_auto(GrFd) fd = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0) {
        gr_fail_errno(error, GR_ERROR_CONFIG, "cannot read %s", path);
        return NULL;
    }
    GrArchiveBudget budget = gr_archive_budget(status.st_size, false);
    g_autoptr(GPtrArray) remarks = gr_archive_remarks_new();
    g_autoptr(GrTree) tree =
        gr_archive_read((GrArchiveFile){fd, 0, status.st_size}, &budget, remarks, NULL, error);
    if (!tree) {
        g_prefix_error(error, "%s: ", path);
        return NULL;
    }
    /* Grading without one of the teacher's files would charge students for it. */
    if (remarks->len > 0) {
        gr_fail(error, GR_ERROR_CONFIG, "%s: %s Unpack the archive, and grade with the folder.",
                path, ((GrArchiveRemark *)remarks->pdata[0])->text);
        return NULL;
    }
    return unwrap(tree);
}

bool gr_gradescope_holds(const char *path, const char *name)
{
    if (is_archive(path)) {
        /* A damaged archive is claimed, so that reading it names the damage. */
        g_autoptr(GrTree) tree = read_archive(path, NULL);
        return !tree || gr_tree_find(tree, name);
    }
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *inside = g_build_filename(path, name, NULL);
    return g_file_test(g_str_equal(base, name) ? path : inside, G_FILE_TEST_IS_REGULAR);
}

GrTree *gr_gradescope_read_files(const GrReadRequest *request, GError **error)
{
    g_autofree char *folder = folder_of(request->path);
    GrFolderOptions options = {
        .skip = request->foreign_paths, .follow_links = true, .follow_outside = true};
    GrTree *tree = is_archive(request->path) ? read_archive(request->path, error)
                                             : gr_folder_read(folder, &options, error);
    if (!tree && error && g_error_matches(*error, GR_ERROR, GR_ERROR_INPUT))
        (*error)->code = GR_ERROR_CONFIG;
    return tree;
}

char *gr_gradescope_title(const char *path)
{
    g_autofree char *named = is_archive(path) ? g_strdup(path) : folder_of(path);
    g_autofree char *absolute = g_canonicalize_filename(named, NULL);
    g_autofree char *base = g_path_get_basename(absolute);
    return g_utf8_make_valid(base, (gssize)(strlen(base) - gr_archive_suffix_length(base)));
}
