#include "engine/inquiry.h"

#include "base/error.h"
#include "base/list.h"
#include "engine/toolchain.h"
#include "runners/ending.h"

enum {
    INQUIRY_MS = 30000,
    PATIENCE = 10,
};

static bool run_one(GrAssignment *assignment, const GrInquiry *inquiry, GrSandboxHost *host,
                    GStrv tool_folders, GError **error)
{
    GrSandboxSpec spec = {.workspace = inquiry->files,
                          .tool_folders = (const char *const *)tool_folders};
    g_autoptr(GrSandbox) sandbox = gr_sandbox_start(host, &spec, error);
    if (!sandbox || !gr_toolchain_require(sandbox, inquiry->program, error))
        return false;
    GrCommand command = {.text = inquiry->command,
                         .environment = (const char *const *)inquiry->environment,
                         .limits = gr_limits_default(),
                         .patience = PATIENCE,
                         .ends_stragglers = true};
    command.limits.time_ms = INQUIRY_MS;
    g_autoptr(GrRun) run = gr_sandbox_run(sandbox, &command, error);
    if (!run)
        return false;
    if (run->end == GR_END_EXITED)
        return inquiry->complete(assignment, inquiry, run, error);
    g_autofree char *ending = gr_ending_describe(inquiry->name, run, &command.limits, true);
    return gr_fail(error, run->starved ? GR_ERROR_STARVED : GR_ERROR_CONFIG, "%s", ending);
}

bool gr_inquiries_run(GrAssignment *assignment, const GrSandboxOptions *options, GStrv tool_folders,
                      GError **error)
{
    if (assignment->inquiries->len == 0)
        return true;
    g_autoptr(GrSandboxHost) host = gr_sandbox_host_new(options, error);
    if (!host)
        return false;
    GR_EACH (const GrInquiry, inquiry, assignment->inquiries) {
        if (!run_one(assignment, inquiry, host, tool_folders, error))
            return false;
    }
    g_ptr_array_set_size(assignment->inquiries, 0);
    return true;
}
