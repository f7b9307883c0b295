#include "engine/keep.h"

#include "base/error.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/quantity.h"

#define MAX_ARTIFACT_BYTES (100 * GR_MIB)

static bool keep_artifacts(GStrv paths, GrSandbox *sandbox, GrResult *result, GError **error)
{
    gint64 room = MAX_ARTIFACT_BYTES;
    for (; paths && *paths; paths++) {
        g_autoptr(GrCapture) file = gr_sandbox_capture(sandbox, *paths, room, error);
        if (!file)
            return false;
        if (!file->content) {
            gr_notices_add(result->notices, "%s %s, so it is not attached.", *paths, file->problem);
            continue;
        }
        g_autofree char *name = g_path_get_basename(*paths);
        gr_result_add_artifact(result, name, file->content);
        room -= (gint64)g_bytes_get_size(file->content);
    }
    return true;
}

/* Beside, never over, what an earlier run or anyone else left there. */
static char *free_path(const char *folder, const char *submission)
{
    g_autofree char *name = g_strdelimit(g_strdup(submission), "/", '_');
    char *path = g_build_filename(folder, gr_path_is_plain(name) ? name : "_", NULL);
    g_autofree char *first = g_strdup(path);
    for (int n = 2; g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK); n++) {
        g_free(path);
        path = g_strdup_printf("%s.%d", first, n);
    }
    return path;
}

bool gr_keep(const GrGradeRequest *request, GrSandbox *sandbox, GrResult *result, GError **error)
{
    if (!keep_artifacts(request->assignment->artifacts, sandbox, result, error))
        return false;
    if (!request->keep_workspace)
        return true;

    g_autoptr(GError) cause = NULL;
    g_autofree char *path = free_path(request->keep_workspace, result->submission);
    g_autoptr(GrTree) tree = gr_sandbox_read_folder(sandbox, ".", &cause);
    GrNotice *notice =
        tree && gr_folder_write(path, tree, &cause)
            ? gr_notices_add(result->notices, "The workspace is kept in %s.", path)
            : gr_notices_add(result->notices, "The workspace was not kept: %s.", cause->message);
    notice->staff_only = true;
    return gr_cancel_check(request->cancel, error);
}
