#include "engine/companion.h"

#include "base/error.h"
#include "runners/ending.h"

static bool check_start(const GrRun *run, const GrLimits *limits, GError **error)
{
    if (gr_run_succeeded(run))
        return true;
    if (run->starved)
        return gr_fail(error, GR_ERROR_STARVED,
                       "the machine was too busy to start the tests' server; grade again when it "
                       "is quieter");
    g_autofree char *ending = gr_ending_describe("its command", run, limits, false);
    size_t size;
    const char *data = g_bytes_get_data(run->err, &size);
    g_autofree char *messages = g_strchomp(g_utf8_make_valid(size ? data : "", (gssize)size));
    const char *last_line = strrchr(messages, '\n');
    return gr_fail(error, GR_ERROR_MACHINE, "the tests' server did not start: %s",
                   gr_run_met_limit(run) || !*messages ? ending
                   : last_line                         ? last_line + 1
                                                       : messages);
}

GrSandbox *gr_companion_start(const GrCompanion *companion, GrSandboxHost *host,
                              const GrPrepared *prepared, double patience, GrSandboxSpec *spec,
                              GError **error)
{
    g_auto(GStrv) caches =
        gr_prepared_caches(prepared, (const char *const *)companion->prepared->pdata);
    GrSandboxSpec own = {
        .workspace = companion->shares_workspace ? spec->workspace : companion->workspace,
        .workspace_alias = companion->shares_workspace ? spec->workspace_alias : NULL,
        .exposed = companion->exposed,
        .exposed_alias = spec->exposed_alias,
        .writable_folders = companion->shared_folders,
        .caches = (const char *const *)caches,
        .tool_folders = spec->tool_folders,
        .allows_network = spec->allows_network,
        .allows_32_bit = spec->allows_32_bit,
        .is_companion = true,
    };
    g_autoptr(GrSandbox) sandbox = gr_sandbox_start(host, &own, error);
    GrCommand command = {.text = companion->command,
                         .environment = (const char *const *)companion->environment,
                         .limits = companion->limits,
                         .patience = patience};
    g_autoptr(GrRun) run = sandbox ? gr_sandbox_attend(sandbox, &command, error) : NULL;
    if (!run || !check_start(run, &companion->limits, error))
        return NULL;
    spec->companion = companion;
    spec->companion_sandbox = sandbox;
    if (companion->shares_workspace)
        spec->workspace = NULL;
    return g_steal_pointer(&sandbox);
}
