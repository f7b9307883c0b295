/* gradus env: building, listing and removing environments. */
#include "cli/env.h"

#include "base/error.h"
#include "base/list.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/unbuilt.h"
#include "engine/inquiry.h"
#include "formats/format.h"

#include <stdlib.h>

typedef struct {
    GStrv arguments; /* the action, then what it acts on */
    char *slug, *dialect, *image;
    gboolean force, all;
} Flags;

static void flags_clear(Flags *flags)
{
    g_strfreev(flags->arguments);
    g_free(flags->slug);
    g_free(flags->dialect);
    g_free(flags->image);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, flags_clear)

static void tell_warnings(const GPtrArray *warnings)
{
    GR_EACH (const char, warning, warnings)
        gr_cli_tell("warning", warning);
}

static char *source_of(const char *path)
{
    char *real = realpath(path, NULL);
    return real ? real : g_canonicalize_filename(path, NULL);
}

bool gr_cli_find_environment(const GrGradeFlags *flags, const GrAssignment *assignment,
                             const GrCancel *cancel, GrEnvironment **found, GError **error)
{
    if (flags->image && flags->no_sandbox)
        return gr_fail(error, GR_ERROR_USAGE, "--image needs the sandbox: drop --no-sandbox");
    if (!gr_environment_find(&assignment->needs, flags->image, found, error))
        return false;
    if (*found && flags->no_sandbox) {
        gr_cli_tell("warning", "--no-sandbox cannot use the environment built for this assignment, "
                               "so the tests see only what is installed on this machine");
        g_clear_pointer(found, gr_environment_free);
    }
    if (!*found && flags->image) {
        g_autofree char *command = gr_unbuilt_command(flags);
        if (gr_needs_any(&assignment->needs))
            return gr_fail(error, GR_ERROR_TOOLCHAIN,
                           "no environment is built on this image: run `%s`", command);
        /* This only unpacks it. */
        g_autofree char *source = source_of(flags->assignment);
        GrBuildRequest request = {assignment, source, flags->image, false, cancel, gr_cli_tell};
        if (!(*found = gr_environment_build(&request, error)))
            return false;
    }
    if (*found)
        tell_warnings((*found)->warnings);
    return true;
}

static GrAssignment *read_assignment(const Flags *flags, GError **error)
{
    GrReadRequest request = {
        .path = flags->arguments[1], .slug = flags->slug, .dialect = flags->dialect};
    g_autoptr(GrAssignment) assignment = gr_assignment_read(&request, error);
    return assignment && gr_inquiries_run(assignment, &(GrSandboxOptions){0}, NULL, error)
               ? g_steal_pointer(&assignment)
               : NULL;
}

static bool build(const Flags *flags, GError **error)
{
    g_autoptr(GrAssignment) assignment = read_assignment(flags, error);
    if (!assignment)
        return false;
    tell_warnings(assignment->warnings);
    if (!flags->image && !gr_needs_any(&assignment->needs)) {
        gr_cli_tell("env", "this assignment declares nothing to install");
        return true;
    }
    g_autoptr(GrCancel) cancel = gr_cancel_new(error);
    g_autofree char *source = source_of(flags->arguments[1]);
    GrBuildRequest request = {assignment, source, flags->image, flags->force, cancel, gr_cli_tell};
    g_autoptr(GrEnvironment) environment = cancel ? gr_environment_build(&request, error) : NULL;
    if (!environment)
        return false;
    tell_warnings(environment->warnings);
    g_autofree char *line = g_strconcat(environment->key, "\n", NULL);
    return gr_cli_print(line, error);
}

static bool list(G_GNUC_UNUSED const Flags *flags, GError **error)
{
    g_autoptr(GPtrArray) environments = gr_environment_list();
    g_autoptr(GString) table = g_string_new(NULL);
    GR_EACH (const GrEnvironment, environment, environments) {
        g_autofree char *row = g_strdup_printf(
            "%s  %s  %s (%s) on %s", environment->key, environment->built_at, environment->name,
            environment->source, environment->image ? environment->image : "the system");
        g_autofree char *line = gr_text_line(row);
        g_string_append_printf(table, "%s\n", line);
    }
    if (environments->len == 0)
        gr_cli_tell("env", "no environment is built");
    return gr_cli_print(table->str, error);
}

/* The key of the one that fits the assignment, which may have been built from a copy of it. */
static char *fitting_key(const Flags *flags, const GrAssignment *assignment)
{
    g_autoptr(GrEnvironment) found = NULL;
    if (assignment)
        (void)gr_environment_find(&assignment->needs, flags->image, &found, NULL);
    return found ? g_strdup(found->key) : NULL;
}

static bool remove_some(const Flags *flags, GError **error)
{
    gr_environment_sweep();
    const char *target = flags->arguments[1];
    g_autoptr(GrAssignment) assignment = target ? read_assignment(flags, NULL) : NULL;
    if (flags->slug && target && !assignment)
        return (assignment = read_assignment(flags, error));
    g_autofree char *source = target ? source_of(target) : NULL;
    g_autofree char *fitting = fitting_key(flags, assignment);
    g_autoptr(GPtrArray) environments = gr_environment_list();
    bool is_any = false;
    GR_EACH (const GrEnvironment, environment, environments) {
        bool is_its =
            g_strcmp0(source, environment->source) == 0 &&
            (!flags->slug || (assignment && g_str_equal(assignment->name, environment->name)));
        if (target && !is_its && !g_str_equal(target, environment->key) &&
            g_strcmp0(fitting, environment->key) != 0)
            continue;
        if (!gr_environment_remove(environment, error))
            return false;
        gr_cli_tell("removed", environment->key);
        is_any = true;
    }
    return is_any || !target ||
           gr_fail(error, GR_ERROR_USAGE,
                   "no environment has the key '%s' or was built for it (see 'gradus env list')",
                   target);
}

static const struct {
    const char *name, *takes;
    guint arguments;
    bool (*run)(const Flags *flags, GError **error);
} actions[] = {
    {"build", "one assignment", 1, build},
    {"list", "no arguments", 0, list},
    {"remove", "one assignment, one key, or --all", 1, remove_some},
};

static bool dispatch(const Flags *flags, GError **error)
{
    const char *name = flags->arguments[0];
    const char *names[G_N_ELEMENTS(actions) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(actions); i++) {
        names[i] = actions[i].name;
        if (g_strcmp0(name, actions[i].name) != 0)
            continue;
        if (g_strv_length(flags->arguments) - 1 + !!flags->all != actions[i].arguments ||
            (flags->all && actions[i].run != remove_some) ||
            (flags->arguments[1] && !*flags->arguments[1]))
            return gr_fail(error, GR_ERROR_USAGE, "'gradus env %s' takes %s", name,
                           actions[i].takes);
        return actions[i].run(flags, error);
    }
    if (!name)
        return gr_fail(error, GR_ERROR_USAGE, "say build, list or remove (see 'gradus help env')");
    g_autofree char *suggestion = gr_text_suggest(name, names);
    return gr_fail(error, GR_ERROR_USAGE, "unknown action '%s' (%s)", name, suggestion);
}

static GrExit run(GStrv arguments, GError **error)
{
    g_auto(Flags) flags = {0};
    const GOptionEntry entries[] = {
        {"assignment", 0, 0, G_OPTION_ARG_FILENAME, (void *)&flags.slug,
         "Choose among a classroom's assignments", "SLUG"},
        {"dialect", 0, 0, G_OPTION_ARG_FILENAME, (void *)&flags.dialect,
         "Name the assignment's format", "NAME"},
        {"image", 0, 0, G_OPTION_ARG_FILENAME, (void *)&flags.image,
         "Build on a root file system or an OCI archive", "PATH"},
        {"force", 0, 0, G_OPTION_ARG_NONE, &flags.force, "Build again even if one fits"},
        {"all", 0, 0, G_OPTION_ARG_NONE, &flags.all, "Remove every environment"},
        {NULL},
    };
    flags.arguments = gr_cli_parse(&gr_cli_env, entries, arguments, error);
    return flags.arguments && dispatch(&flags, error) ? GR_EXIT_OK : GR_EXIT_WRONG_USE;
}

const GrCliCommand gr_cli_env = {
    .name = "env",
    .arguments = "(build ASSIGNMENT | list | remove ASSIGNMENT|KEY|--all)",
    .summary = "Install what an assignment needs, without changing this machine",
    .details =
        "'build' runs the assignment's installers once, with network, and prints the key of\n"
        "the result. From then on 'gradus grade' uses it, offline.\n\n"
        "Examples:\n"
        "  gradus env build lab1\n"
        "  gradus env build autograder.zip --image ubuntu.tar\n"
        "  gradus env remove lab1\n",
    .run = run,
};
