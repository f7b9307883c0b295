#include "engine/prepare.h"

#include "base/error.h"
#include "base/folder.h"
#include "base/list.h"
#include "base/quantity.h"
#include "base/text.h"
#include "runners/ending.h"
#include "runners/slice.h"

#include <stdio.h>
#include <sys/stat.h>

enum {
    STAGE_MS = 15 * 60 * 1000,
    PATIENCE = 5,
};

void gr_prepared_clear(GrPrepared *prepared)
{
    g_free(prepared->folder);
    g_free(prepared->problem);
    g_strfreev(prepared->warnings);
    g_clear_pointer(&prepared->scratch, gr_scratch_free);
}

static GStrv lines_of(GBytes *bytes)
{
    GrSlice slice = gr_slice_of(bytes);
    g_autofree char *text = gr_text_printable(slice.data, (gssize)slice.size);
    return g_strsplit(g_strstrip(text), "\n", -1);
}

/* A command that fails sets `prepared->problem`. */
static GrRun *run_stage(GrSandbox *sandbox, GrCommand command, const char *text,
                        GrPrepared *prepared, GError **error)
{
    command.text = text;
    GrRun *run = gr_sandbox_run(sandbox, &command, error);
    if (!run || gr_run_succeeded(run))
        return run;
    g_auto(GStrv) lines = lines_of(run->err);
    prepared->problem = *lines && !gr_run_met_limit(run)
                            ? g_strdup(lines[g_strv_length(lines) - 1])
                            : gr_ending_describe("the prepare stage", run, &command.limits, true);
    return run;
}

static char *make_key(const GrPrepare *prepare, GBytes *identity)
{
    g_autofree char *hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, identity);
    g_autofree char *both = g_strconcat(hash, prepare->fill, NULL);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, both, -1);
}

/* The sandbox's user must read it, whatever the umask. */
static bool open_to_all(const char *folder, const GrTree *tree, GError **error)
{
    g_autoptr(GPtrArray) entries = gr_tree_list(tree);
    GR_EACH (const GrEntry, entry, entries) {
        g_autofree char *path = g_build_filename(folder, entry->path, NULL);
        mode_t mode = entry->kind == GR_ENTRY_FOLDER || entry->executable ? 0755 : 0644;
        if (entry->kind != GR_ENTRY_LINK && chmod(path, mode) != 0)
            return gr_fail_errno(error, GR_ERROR_MACHINE, "cannot share %s", path);
    }
    return chmod(folder, 0755) == 0 ||
           gr_fail_errno(error, GR_ERROR_MACHINE, "cannot share %s", folder);
}

/* The folder appears whole. Of two processes that race, the first wins and both use its folder. */
static bool store(const char *folder, const GrTree *tree, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(folder);
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *draft = g_strconcat(folder, ".draft-", unique, NULL);
    if (g_mkdir_with_parents(parent, 0700) != 0)
        return gr_fail_errno(error, GR_ERROR_MACHINE, "cannot make %s", parent);
    bool is_stored = gr_folder_write(draft, tree, error) && open_to_all(draft, tree, error) &&
                     (rename(draft, folder) == 0 || g_file_test(folder, G_FILE_TEST_IS_DIR) ||
                      gr_fail_errno(error, GR_ERROR_MACHINE, "cannot make %s", folder));
    gr_folder_remove(draft);
    return is_stored;
}

static bool keep(GrSandbox *sandbox, const char *folder, GrPrepared *prepared, GError **error)
{
    g_autoptr(GrTree) tree = gr_sandbox_read_folder(sandbox, "cache", error);
    if (!tree)
        return false;
    if (store(folder, tree, NULL)) {
        prepared->folder = g_strdup(folder);
        return true;
    }
    prepared->scratch = gr_scratch_new(error);
    if (!prepared->scratch)
        return false;
    prepared->folder = g_build_filename(gr_scratch_path(prepared->scratch), "prepared", NULL);
    return store(prepared->folder, tree, error);
}

bool gr_prepare_run(const GrPrepare *prepare, GrSandboxHost *host, GrSandboxSpec spec,
                    GrPrepared *prepared, GError **error)
{
    if (!prepare->fill)
        return true;
    g_autoptr(GrTree) workspace = gr_tree_new();
    gr_tree_add(workspace, "files", &(GrEntry){.kind = GR_ENTRY_FOLDER});
    if (prepare->files)
        gr_tree_overlay(workspace, "files", prepare->files);
    spec.workspace = workspace;
    g_autoptr(GrSandbox) sandbox = gr_sandbox_start(host, &spec, error);
    GrCommand command = {.environment = (const char *const *)prepare->environment,
                         .limits = gr_limits_default(),
                         .patience = PATIENCE,
                         .as_root = spec.has_root};
    command.limits.time_ms = STAGE_MS;
    command.limits.memory_bytes = 4 * GR_GIB;
    command.limits.processes *= 8;
    g_autoptr(GrRun) identity =
        sandbox ? run_stage(sandbox, command, prepare->identify, prepared, error) : NULL;
    if (!identity || prepared->problem)
        return identity;
    prepared->warnings = lines_of(identity->err);

    g_autofree char *key = make_key(prepare, identity->out);
    g_autofree char *path = g_build_filename(g_get_user_cache_dir(), "gradus/prepared", key, NULL);
    g_autofree char *folder = g_canonicalize_filename(path, NULL);
    if (g_file_test(folder, G_FILE_TEST_IS_DIR)) {
        prepared->folder = g_steal_pointer(&folder);
        return true;
    }
    g_autoptr(GrRun) filling = run_stage(sandbox, command, prepare->fill, prepared, error);
    return filling && (prepared->problem || keep(sandbox, folder, prepared, error));
}
