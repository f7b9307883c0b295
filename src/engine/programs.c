#include "engine/programs.h"

#include <string.h>

/* Words after which a command still follows. */
static const char *const preludes[] = {"!",    "{",     "if",      "then",   "else",   "elif",
                                       "do",   "while", "until",   "exec",   "time",   "env",
                                       "nice", "nohup", "timeout", "stdbuf", "setsid", NULL};

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

/* Returns the end of the word that starts at `at`. */
static const char *skip_word(const char *at)
{
    char quote = '\0';
    for (; *at && (quote || !strchr(" \t\r\n;&|()`", *at)); at++) {
        if (*at == '\\' && quote != '\'' && at[1])
            at++;
        else if (*at == quote)
            quote = '\0';
        else if (!quote && (*at == '"' || *at == '\''))
            quote = *at;
        else if (!quote && (*at == '>' || *at == '<') && (at[1] == '&' || at[1] == '|'))
            at += 1;
    }
    return at;
}

static bool is_looked_for(const char *command, const char *program)
{
    g_autofree char *escaped = g_regex_escape_string(program, -1);
    g_autofree char *pattern =
        g_strdup_printf("\\b(command -v|which|type|hash) +%s(?![\\w+])", escaped);
    return matches(pattern, command);
}

static bool is_bare(const char *word)
{
    size_t length = strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.+-");
    return g_ascii_isalpha(*word) && word[length] == '\0';
}

GStrv gr_programs_named(const char *command, bool *is_certain)
{
    *is_certain = !matches(
        "<<|\\(|`|\\|\\||PATH|\\b(case|if|source|alias|eval|env|timeout)\\b|(^|[;&] *)\\. ",
        command);
    g_autoptr(GStrvBuilder) programs = g_strv_builder_new();
    bool expects_program = true;
    for (const char *at = command; *at;) {
        const char *end = *at == '#' ? at + strcspn(at, "\n") : skip_word(at);
        if (end == at) {
            expects_program = !strchr(" \t\r", *at) ? *at != ')' : expects_program;
            at++;
            continue;
        }
        g_autofree char *word = g_strndup(at, end - at);
        at = end;
        bool is_prelude = g_strv_contains(preludes, word) || strchr(word, '=') || *word == '-' ||
                          g_ascii_isdigit(*word) || g_str_equal(word, "\\\n");
        if (!expects_program || is_prelude)
            continue;
        expects_program = false;
        if (is_bare(word) && !is_looked_for(command, word))
            g_strv_builder_add(programs, word);
    }
    return g_strv_builder_end(programs);
}
