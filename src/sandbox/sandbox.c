#include "sandbox/sandbox_private.h"

#include "sandbox/host_private.h"
#include "sandbox/mounts.h"

#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>

static bool send_start(GrSandbox *sandbox, const GrSandboxHost *host, const GrSandboxSpec *spec,
                       GError **error)
{
    g_auto(GrWire) request = gr_wire_new(GR_WIRE_START), reply = gr_wire_new(GR_WIRE_DONE);
    gr_wire_put_number(&request, (spec->allows_network ? GR_WIRE_START_NETWORK : 0) |
                                     (spec->allows_32_bit ? GR_WIRE_START_32_BIT : 0));
    gr_wire_put_text(&request, sandbox->scratch ? gr_scratch_path(sandbox->scratch) : "");
    gr_cgroups_put(&host->cgroups, &request);
    gr_mounts_put(host->system_mounts, spec, (const char *const *)host->secrets, &request);
    if (!gr_link_call(&sandbox->link, &request, &reply, error))
        return false;
    sandbox->limits_by = sandbox->scratch             ? "no sandbox"
                         : gr_wire_get_number(&reply) ? "cgroup"
                                                      : "polling";
    return true;
}

GrSandbox *gr_sandbox_start(GrSandboxHost *host, const GrSandboxSpec *spec, GError **error)
{
    g_autoptr(GrSandbox) sandbox = g_new0(GrSandbox, 1);
    sandbox->host = host;
    sandbox->environment = gr_sandbox_base_environment(spec->tool_folders);
    sandbox->started_s = g_get_real_time() / G_USEC_PER_SEC;
    if (host->unconfined && !(sandbox->scratch = gr_scratch_new(error)))
        return NULL;
    if (!gr_link_open(&sandbox->link, host->program, host->cancel, error) ||
        !send_start(sandbox, host, spec, error))
        return NULL;

    const struct {
        const char *folder;
        const GrTree *tree;
    } contents[] = {{GR_PATH_HARNESS, host->harness},
                    {GR_PATH_TEACHER, spec->exposed},
                    {GR_PATH_HOME, spec->home},
                    {GR_PATH_WORK, spec->workspace}};
    for (size_t i = 0; i < G_N_ELEMENTS(contents); i++) {
        if (contents[i].tree &&
            !gr_sandbox_put_at(sandbox, contents[i].folder, contents[i].tree, error))
            return NULL;
    }
    return g_steal_pointer(&sandbox);
}

void gr_sandbox_free(GrSandbox *sandbox)
{
    if (sandbox->link.pid > 0) {
        gr_link_close(&sandbox->link);
        if (sandbox->scratch)
            TEMP_FAILURE_RETRY(waitpid(sandbox->link.pid, NULL, 0));
        else
            gr_sandbox_host_see_off(sandbox->host, sandbox->link.pid);
    }
    g_clear_pointer(&sandbox->scratch, gr_scratch_free);
    g_strfreev(sandbox->environment);
    g_free(sandbox);
}

static bool ask(GrSandbox *sandbox, GrWireType type, GError **error)
{
    g_auto(GrWire) request = gr_wire_new(type);
    return gr_link_call(&sandbox->link, &request, NULL, error);
}

bool gr_sandbox_save(GrSandbox *sandbox, GError **error)
{
    return ask(sandbox, GR_WIRE_SAVE, error);
}

bool gr_sandbox_restore(GrSandbox *sandbox, GError **error)
{
    return ask(sandbox, GR_WIRE_RESTORE, error);
}

bool gr_sandbox_forget(GrSandbox *sandbox, GError **error)
{
    return ask(sandbox, GR_WIRE_FORGET, error);
}

const char *gr_sandbox_limits_by(const GrSandbox *sandbox)
{
    return sandbox->limits_by;
}
