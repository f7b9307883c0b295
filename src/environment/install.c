#include "environment/install.h"

#include "base/error.h"
#include "base/file.h"
#include "base/list.h"
#include "base/text.h"
#include "environment/closed.h"
#include "environment/settings.h"
#include "environment/traces.h"
#include "sandbox/sandbox.h"

#include <string.h>

#define GIB ((gint64)1 << 30)

static const GrLimits limits = {.time_ms = (gint64)2 * 60 * 60 * 1000,
                                .cpu_ms = GR_CPU_ALL_CORES,
                                .memory_bytes = 16 * GIB,
                                .processes = 4096,
                                .disk_bytes = 8 * GIB,
                                .files = 1000000,
                                .output_bytes = 1 << 20};

typedef struct {
    const GrBuildRequest *request;
    GrSandbox *sandbox;
    const GrSettings *settings;
    const char *folder; /* of the teacher's files, in the sandbox */
} Installer;

static void add_words(GString *command, const char *const *words, const char *before)
{
    for (; words && *words; words++) {
        g_autofree char *quoted = g_shell_quote(*words);
        g_string_append_printf(command, " %s%s", before, quoted);
    }
}

/* Output goes through a file, as a daemon that kept a pipe open would hold up the build. */
static bool run_stage(const Installer *installer, const char *doing, const char *stage,
                      const char *arguments, GError **error)
{
    installer->request->tell("env", doing);
    g_autofree char *folder = g_shell_quote(installer->folder);
    g_autofree char *text = g_strdup_printf(
        "cd %s && " GR_PATH_HARNESS "/environment/install %s%s >/tmp/gradus-log 2>&1 </dev/null || "
        "{ status=$?; tail -n 30 /tmp/gradus-log; exit $status; }",
        folder, stage, arguments);
    GrCommand command = {.text = text,
                         .environment = (const char *const *)installer->settings->variables,
                         .limits = limits,
                         .as_root = true,
                         .ends_stragglers = true};
    g_autoptr(GrRun) run = gr_sandbox_run(installer->sandbox, &command, error);
    if (!run || gr_run_succeeded(run))
        return run;
    if (run->end != GR_END_EXITED)
        return gr_fail(
            error, GR_ERROR_TOOLCHAIN,
            "%s was stopped: a step may take 2 hours, 16 GiB of memory and 8 GiB of /tmp", doing);
    g_autofree char *log =
        gr_text_excerpt(g_bytes_get_size(run->out) > 0 ? run->out : run->err, 40, 8000);
    return gr_fail(error, GR_ERROR_TOOLCHAIN,
                   "%s failed with status %d, so no environment was built. Its output ends:\n%s",
                   doing, run->code, g_strchomp(log));
}

static bool run_scripts(const Installer *installer, const GrNeeds *needs, GError **error)
{
    for (char **script = needs->scripts; script && *script; script++) {
        g_autofree char *path = g_build_filename(installer->folder, *script, NULL);
        g_autofree char *doing = g_strconcat("running ", *script, NULL);
        g_autoptr(GString) arguments = g_string_new(NULL);
        const char *start = needs->script_folder ? needs->script_folder : installer->folder;
        add_words(arguments, (const char *[]){start, path, NULL}, "");
        if (!run_stage(installer, doing, "script", arguments->str, error))
            return false;
    }
    return true;
}

static bool run_stages(const Installer *installer, GError **error)
{
    const GrNeeds *needs = &installer->request->assignment->needs;
    const struct {
        const char *doing, *stage;
        char *const *words, *const *files;
    } stages[] = {
        {"preparing", "prepare", (char *[]){installer->request->image ? "image" : "system", NULL}},
        {"looking for Go", "go", (char *[]){needs->go_version, NULL}},
        {"installing apt packages", "apt", needs->apt},
        {"installing pip requirements", "pip", needs->pip, needs->pip_files},
        {"fetching Go modules", "modules", needs->go_modules},
        {"fetching what go.mod requires", "go_mod", (char *[]){needs->go_mod, NULL}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(stages); i++) {
        g_autoptr(GString) arguments = g_string_new(NULL);
        add_words(arguments, (const char *const *)stages[i].words, "");
        add_words(arguments, (const char *const *)stages[i].files, "-r ");
        if (arguments->len > 0 &&
            !run_stage(installer, stages[i].doing, stages[i].stage, arguments->str, error))
            return false;
    }
    g_autoptr(GString) users = g_string_new(NULL);
    add_words(users, (const char *const *)installer->request->assignment->users, "");
    return run_scripts(installer, needs, error) &&
           run_stage(installer, "finishing", "finish", users->str, error);
}

/* What harness/environment leaves for us in /tmp; "" when there is nothing. */
static char *read_note(GrSandbox *sandbox, const char *path)
{
    g_autoptr(GrCapture) capture = gr_sandbox_capture(sandbox, path, 16 << 20, NULL);
    return g_strdup(capture && capture->content && g_bytes_get_size(capture->content) > 0
                        ? g_bytes_get_data(capture->content, NULL)
                        : "");
}

static bool install_in(const Installer *installer, GString *replaced, GError **error)
{
    bool is_done = run_stages(installer, error);
    g_autofree char *files = read_note(installer->sandbox, "/tmp/gradus-replace");
    g_autofree char *notes = read_note(installer->sandbox, "/tmp/gradus-notes");
    g_string_append(replaced, files);
    if (is_done && *files)
        return gr_fail(error, GR_ERROR_TOOLCHAIN,
                       "upgrading the system's packages takes root; no environment was built");
    if (is_done && *notes)
        installer->request->tell("warning", g_strchomp(notes));
    return is_done;
}

/* The accounts that exist before the scripts run: those that gradus itself runs steps as. Any other
 * is the scripts' to add, and adduser fails on one that exists. */
static const char *const *first_users(const GrAssignment *assignment)
{
    static const char *const usual[] = {"student", NULL};
    if (!assignment->has_root)
        return usual;
    GR_EACH (const GrPhase, phase, assignment->phases) {
        GR_EACH (const GrStep, step, phase->steps) {
            if (!step->as_root)
                return (const char *const *)assignment->users;
        }
    }
    return NULL;
}

static void warn_of_hidden(const GrBuildRequest *request, const GrTraces *traces)
{
    g_autofree char *hidden = gr_traces_find_hidden(traces);
    if (!hidden)
        return;
    g_autofree char *path = g_build_filename(request->assignment->workspace_alias, hidden, NULL);
    g_autofree char *warning =
        g_strdup_printf("the setup script deleted %s or closed it to other users, but while "
                        "grading it is there for all to read; hide it in run_autograder too",
                        path);
    request->tell("warning", warning);
}

bool gr_install(const GrBuildRequest *request, const GrLayer *layer, json_t *used,
                GString *replaced, GError **error)
{
    const GrAssignment *assignment = request->assignment;
    const char *folder = assignment->needs.folder, *alias = assignment->workspace_alias;
    bool is_kept = alias && folder && gr_path_is_within(folder, alias);
    const char *prefix = is_kept && folder[strlen(alias)] ? folder + strlen(alias) + 1 : NULL;
    g_autoptr(GrTree) workspace = gr_tree_new();
    if (assignment->needs.files)
        gr_tree_overlay(workspace, prefix, assignment->needs.files);

    g_auto(GrSettings) settings = gr_settings_of_host();
    GrSandboxOptions options = {.layer = layer, .cancel = request->cancel};
    GrSandboxSpec spec = {.workspace = workspace,
                          .workspace_alias = is_kept ? alias : folder,
                          .allows_network = true,
                          .allows_32_bit = true,
                          .has_root = true,
                          .users = first_users(assignment),
                          .given = (const char *const *)settings.paths};
    g_autoptr(GrSandboxHost) host = gr_sandbox_host_new(&options, error);
    g_autoptr(GrSandbox) sandbox = host ? gr_sandbox_start(host, &spec, error) : NULL;
    g_auto(GrFd) work = sandbox ? gr_sandbox_open_folder(sandbox, ".", error) : -1;
    if (work < 0)
        return false;
    GrTraces traces = gr_traces_begin(work, workspace, prefix);
    Installer installer = {request, sandbox, &settings, folder ? folder : GR_PATH_WORK};
    if (!install_in(&installer, replaced, error))
        return false;
    gr_traces_list_used(&traces, used);
    if (is_kept && gr_closed_matters(assignment))
        warn_of_hidden(request, &traces);
    g_autofree char *kept = g_build_filename(layer->folder, "workspace", NULL);
    return !is_kept || gr_traces_keep_changes(&traces, kept, error);
}
