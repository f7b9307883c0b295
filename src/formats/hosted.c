#include "formats/hosted.h"

#include "base/error.h"
#include "base/folder.h"

#include <string.h>

/* One command and its separator. Installing the checkout itself (`pip install .`) is no match. */
#define LEADING_INSTALL                                                                            \
    "^\\s*((?:sudo(?: +-\\w+)* +)?"                                                                \
    "(?:(?:python3? +-m +)?pip3? +install|apt(?:-get)?(?: +-\\S+)* +(?:install|update))"           \
    "(?: +(?!\\.)(?:[^\\s;&|'\"\\\\]+|'[^']*'|\"[^\"]*\"|2>&1))*) *(?:&&|;|\\n|$)\\s*"

#define STARTS_PYTEST "(?:^|[;&|(\\n]|-m)\\s*(?:\\w+=\\S*\\s+)*(?:pytest|py\\.test)(?:[\\s;&|)]|$)"

static void warn_of_install(GrAssignment *assignment, const char *command)
{
    g_autofree char *warning =
        g_strdup_printf("the setup command `%s` is skipped, as tests run without root or a network."
                        " Install those packages on this machine before you grade",
                        command);
    if (!g_ptr_array_find_with_equal_func(assignment->warnings, warning, g_str_equal, NULL))
        gr_assignment_warn(assignment, "%s", warning);
}

void gr_hosted_set_setup(GrAssignment *assignment, GrStep *step, const char *setup)
{
    g_autoptr(GRegex) install = g_regex_new(LEADING_INSTALL, 0, 0, NULL);
    while (setup && *setup) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(install, setup, 0, &match)) {
            step->setup = g_strdup(setup);
            return;
        }
        g_autofree char *command = g_match_info_fetch(match, 1);
        warn_of_install(assignment, command);
        int end = 0;
        g_match_info_fetch_pos(match, 0, NULL, &end);
        setup += end;
    }
}

void gr_hosted_require_pytest(GrAssignment *assignment)
{
    if (!assignment->tools)
        assignment->tools = g_strsplit("python3 pytest", " ", -1);
}

void gr_hosted_guard_pytest(GrAssignment *assignment, GrStep *step)
{
    if (step->exit_status != 0 || step->checks->len > 0 ||
        !g_regex_match_simple(STARTS_PYTEST, step->command, 0, 0))
        return;
    step->runner = GR_RUNNER_PYTEST;
    gr_hosted_require_pytest(assignment);
}

static bool continues_name(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '-';
}

bool gr_hosted_mentions(const char *text, const char *name)
{
    for (const char *at = strstr(text, name); at; at = strstr(at + 1, name)) {
        if ((at == text || !continues_name(at[-1])) && !continues_name(at[strlen(name)]))
            return true;
    }
    return false;
}

GrTree *gr_hosted_read_folder(const char *path, const char *const *foreign_paths, GError **error)
{
    g_autofree char *git = g_build_filename(path, ".git", NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, git);
    if (foreign_paths)
        g_strv_builder_addv(builder, (const char **)foreign_paths);
    g_auto(GStrv) skip = g_strv_builder_end(builder);

    GrFolderOptions options = {.skip = (const char *const *)skip, .follow_links = true};
    GrTree *tree = gr_folder_read(path, &options, error);
    if (!tree && error && g_error_matches(*error, GR_ERROR, GR_ERROR_INPUT))
        (*error)->code = GR_ERROR_CONFIG;
    return tree;
}
