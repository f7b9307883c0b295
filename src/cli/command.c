#include "cli/command.h"

#include "base/error.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>

GQuark gr_cli_help_quark(void)
{
    return g_quark_from_static_string("gr-cli-help");
}

static void explain_unknown(const GrCliCommand *command, const GOptionEntry *flags,
                            const char *argument, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "help");
    for (size_t i = 0; flags && flags[i].long_name; i++)
        g_strv_builder_add(builder, flags[i].long_name);
    g_auto(GStrv) names = g_strv_builder_end(builder);

    g_autofree char *flag = g_strndup(argument, strcspn(argument, "="));
    const char *nearest = gr_text_nearest(flag + strspn(flag, "-"), (const char *const *)names);
    if (nearest)
        gr_fail(error, GR_ERROR_USAGE, "unknown flag '%s' (did you mean '--%s'?)", flag, nearest);
    else
        gr_fail(error, GR_ERROR_USAGE, "unknown flag '%s' (see 'gradus help %s')", flag,
                command->name);
}

static void explain(const GrCliCommand *command, const GOptionEntry *flags, GStrv arguments,
                    const GError *cause, GError **error)
{
    bool is_unknown = g_error_matches(cause, G_OPTION_ERROR, G_OPTION_ERROR_UNKNOWN_OPTION);
    for (size_t i = 1; arguments[i]; i++) {
        /* GLib names the argument only as the last words of its message. */
        g_autofree char *ending = g_strconcat(" ", arguments[i], NULL);
        if (is_unknown && g_str_has_suffix(cause->message, ending)) {
            explain_unknown(command, flags, arguments[i], error);
            return;
        }
    }
    gr_fail(error, GR_ERROR_USAGE, "%s (see 'gradus help %s')",
            cause->domain == G_CONVERT_ERROR ? "a flag's value is not UTF-8 text" : cause->message,
            command->name);
}

GStrv gr_cli_parse(const GrCliCommand *command, const GOptionEntry *flags, GStrv arguments,
                   GError **error)
{
    gboolean wants_help = FALSE;
    g_auto(GStrv) rest = NULL;
    const GOptionEntry common[] = {
        {"help", 'h', 0, G_OPTION_ARG_NONE, &wants_help, "Show this help"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&rest},
        {NULL},
    };
    g_autofree char *program = g_strconcat("gradus ", command->name, NULL);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(command->arguments);
    g_option_context_set_help_enabled(context, FALSE); /* GLib's own would exit */
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, command->details);
    if (flags)
        g_option_context_add_main_entries(context, flags, NULL);
    g_option_context_add_main_entries(context, common, NULL);

    g_auto(GStrv) unparsed = g_strdupv(arguments);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(context, &unparsed, &cause)) {
        explain(command, flags, arguments, cause, error);
        return NULL;
    }
    if (wants_help) {
        g_autofree char *help = g_option_context_get_help(context, TRUE, NULL);
        g_set_error(error, GR_CLI_HELP, 0, "%s\n", g_strchomp(help));
        return NULL;
    }
    return rest ? g_steal_pointer(&rest) : g_new0(char *, 1);
}

void gr_cli_tell(const char *label, const char *message)
{
    g_autofree char *printable = gr_text_printable(message, -1);
    fprintf(stderr, "gradus: %s: %s\n", label, g_strchomp(printable));
}

bool gr_cli_print(const char *text, GError **error)
{
    if (fputs(text, stdout) == EOF || fflush(stdout) != 0 || ferror(stdout))
        return gr_fail_errno(error, GR_ERROR_MACHINE, "cannot write to standard output");
    return true;
}
