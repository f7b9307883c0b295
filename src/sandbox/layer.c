#include "sandbox/layer.h"

#include "base/error.h"
#include "box/wire.h"

#include <errno.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

bool gr_layer_furnish(const GrLayer *layer, GError **error)
{
    /* Parents come first, so no path leads through a link. */
    static const char *const folders[] = {"",    "dev", "proc",    "tmp",     "gradus",  "etc",
                                          "usr", "var", "var/tmp", "run",     "root",    "home",
                                          "opt", "srv", "mnt",     "var/log", "var/mail"};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *path = g_build_filename(layer->folder, "root", folders[i], NULL);
        (void)unlink(path);
        if (mkdir(path, 0755) < 0 && errno != EEXIST)
            return gr_fail_errno(error, GR_ERROR_MACHINE, "cannot make %s", path);
    }
    return true;
}

static bool hand_over(const char *path, const struct stat *status)
{
    return geteuid() != 0 ||
           lchown(path,
                  GR_WIRE_HOST_RANGE + status->st_uid % GR_WIRE_HOST_RANGE % GR_WIRE_RANGE_SIZE,
                  GR_WIRE_HOST_RANGE + status->st_gid % GR_WIRE_HOST_RANGE % GR_WIRE_RANGE_SIZE) ==
               0 ||
           /* A container may lack those ids; its sandboxes then do without them too. */
           errno == EINVAL;
}

static bool seal_entry(const FTSENT *entry)
{
    mode_t mode = entry->fts_statp->st_mode;
    if (S_ISSOCK(mode) || S_ISFIFO(mode))
        return unlink(entry->fts_path) == 0;
    if (S_ISCHR(mode)) /* an overlay's mark for a deleted file */
        return true;
    mode_t wider = S_ISDIR(mode) ? 0755 : mode & 0100 ? 0555 : 0444;
    return hand_over(entry->fts_path, entry->fts_statp) &&
           (S_ISLNK(mode) || chmod(entry->fts_path, (mode & 01777) | wider) == 0);
}

/* rmdir refuses a folder that holds anything. */
static void drop_if_idle(const char *path, const char *inside)
{
    if (g_str_has_prefix(inside, "/usr/") && g_file_test(inside, G_FILE_TEST_IS_DIR) &&
        lgetxattr(path, "user.overlay.opaque", NULL, 0) < 0)
        (void)rmdir(path);
}

bool gr_layer_seal(const GrLayer *layer, GError **error)
{
    g_autofree char *root = g_build_filename(layer->folder, "root", NULL);
    FTS *walk = fts_open((char *[]){root, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (!walk)
        return gr_fail_errno(error, GR_ERROR_MACHINE, "cannot read %s", root);
    bool is_sound = true;
    for (const FTSENT *entry; is_sound && (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_DP) {
            if (!layer->is_whole)
                drop_if_idle(entry->fts_path, entry->fts_path + strlen(root));
        } else if (entry->fts_info == FTS_NS || entry->fts_info == FTS_ERR || !seal_entry(entry)) {
            is_sound = gr_fail_errno(error, GR_ERROR_MACHINE, "cannot finish %s", entry->fts_path);
        }
    }
    fts_close(walk);
    return is_sound;
}

GStrv gr_layer_add_variables(const GrLayer *layer, GStrv variables, bool has_network)
{
    static const char *const places[][2] = {{"PYTHONUSERBASE", "/root/.local"},
                                            {"GOMODCACHE", "/root/go/pkg/mod"},
                                            {"RUSTUP_HOME", "/root/.rustup"}};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *path = g_build_filename(layer->folder, "root", places[i][1], NULL);
        if (g_file_test(path, G_FILE_TEST_IS_DIR))
            variables = g_environ_setenv(variables, places[i][0], places[i][1], true);
    }
    variables = g_environ_setenv(variables, "PIP_BREAK_SYSTEM_PACKAGES", "1", true);
    variables = g_environ_setenv(variables, "PIP_DISABLE_PIP_VERSION_CHECK", "1", true);
    return has_network ? variables : g_environ_setenv(variables, "PIP_NO_INDEX", "1", true);
}
