/* Go's -run patterns: RE2 expressions, split at each / and | outside brackets. */
#include "base/error.h"
#include "base/list.h"
#include "runners/go_private.h"

#include <string.h>

enum {
    MAX_REPEAT = 1000
};

#define POSIX_NAMES                                                                                \
    "alnum|alpha|ascii|blank|cntrl|digit|graph|lower|print|punct|space|upper|word|xdigit"
#define ESCAPED_CHARACTER                                                                          \
    "\\\\(?:[afnrtv]|0[0-7]{0,2}|[1-7][0-7]{1,2}|x[[:xdigit:]]{2}|x\\{[[:xdigit:]]+\\}|"           \
    "[[:punct:]])"
#define ESCAPED_CLASS "\\\\(?:[dDsSwW]|[pP](?:[CLMNPSZ]|\\{\\^?\\w+\\}))"

/* Each piece keeps the separator that ends it. */
static GPtrArray *split(const char *pattern)
{
    GPtrArray *pieces = g_ptr_array_new_with_free_func(g_free);
    int brackets = 0, parentheses = 0;
    const char *start = pattern;
    for (const char *at = pattern; *at; at++) {
        if (*at == '\\' && at[1])
            at++;
        else if (*at == '[' || *at == ']')
            brackets = *at == '[' ? brackets + 1 : MAX(brackets - 1, 0);
        else if (brackets == 0 && (*at == '(' || *at == ')'))
            parentheses += *at == '(' ? 1 : -1;
        else if (brackets == 0 && parentheses == 0 && (*at == '/' || *at == '|')) {
            g_ptr_array_add(pieces, g_strndup(start, at + 1 - start));
            start = at + 1;
        }
    }
    g_ptr_array_add(pieces, g_strconcat(start, "|", NULL));
    return pieces;
}

guint gr_go_pattern_depth(const char *pattern)
{
    g_autoptr(GPtrArray) pieces = split(pattern);
    guint least = G_MAXUINT, depth = 0, needed = 1;
    GR_EACH (const char, piece, pieces) {
        depth++;
        /* "TestA/" selects TestA even when it has no subtests. */
        if (strspn(piece, "^$") + 1 < strlen(piece))
            needed = depth;
        if (g_str_has_suffix(piece, "|")) {
            least = MIN(least, needed);
            depth = 0;
            needed = 1;
        }
    }
    return least;
}

/* Moves past `syntax` if that comes next. */
static bool take(const char **at, const char *syntax)
{
    g_autoptr(GRegex) regex = g_regex_new(syntax, G_REGEX_ANCHORED | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int end = 0;
    if (g_regex_match(regex, *at, 0, &match))
        g_match_info_fetch_pos(match, 0, NULL, &end);
    *at += end;
    return end > 0;
}

/* The functions below return NULL, or what is wrong. */
static const char *scan_class(const char **at)
{
    take(at, "\\[\\^?");
    do {
        const char *low = *at;
        if (take(at, "\\[:\\^?(?:" POSIX_NAMES "):\\]|" ESCAPED_CLASS))
            continue;
        if (take(at, "\\[:.*?:\\]"))
            return "an unknown class of characters";
        if (take(at, "[^\\\\]-[^\\\\\\]]")) {
            if (g_utf8_get_char(low) > g_utf8_get_char(g_utf8_prev_char(*at)))
                return "a range of characters that runs backwards";
        } else if (!take(at, ESCAPED_CHARACTER "|[^\\\\]")) {
            return **at ? "an escape that Go does not know" : "a [ that is not closed";
        }
    } while (!take(at, "\\]"));
    return NULL;
}

static bool counts_are_sound(const char *repeat)
{
    if (*repeat != '{')
        return true;
    char *end = NULL;
    guint64 least = g_ascii_strtoull(repeat + 1, &end, 10);
    guint64 most =
        *end == ',' && g_ascii_isdigit(end[1]) ? g_ascii_strtoull(end + 1, NULL, 10) : least;
    return least <= most && most <= MAX_REPEAT;
}

static const char *scan(const char *at)
{
    int depth = 0;
    bool can_repeat = false;
    while (*at) {
        const char *start = at, *problem = NULL;
        if (take(&at, "(?:[*+?]|\\{(?:0|[1-9]\\d*)(?:,(?:0|[1-9]\\d*)?)?\\})\\??")) {
            problem = !can_repeat ? "a repeat with nothing before it to repeat" : NULL;
            problem = counts_are_sound(start) ? problem : "a wrong count of repeats";
            can_repeat = false;
        } else if (take(&at, "\\((?:\\?P?<\\w+>|\\?[imsU]*(?:-[imsU]+)?:|(?!\\?))|\\|")) {
            depth += *start == '(';
            can_repeat = false;
        } else if (!take(&at, "\\(\\?[imsU]*(?:-[imsU]+)?\\)")) {
            can_repeat = true;
            if (*at == '[')
                problem = scan_class(&at);
            else if (*at == '(')
                problem = "a kind of group that Go does not know";
            else if (!take(&at, "\\\\Q.*?(?:\\\\E|$)|\\\\[AbBz]|" ESCAPED_CLASS
                                "|" ESCAPED_CHARACTER "|[^\\\\]"))
                problem = "an escape that Go does not know";
            else if (*start == ')' && --depth < 0)
                problem = "a ) that closes nothing";
        }
        if (problem)
            return problem;
    }
    return depth > 0 ? "a ( that is not closed" : NULL;
}

bool gr_go_check_pattern(const char *pattern, GError **error)
{
    g_autoptr(GPtrArray) pieces = split(pattern);
    GR_EACH (char, piece, pieces) {
        piece[strlen(piece) - 1] = '\0';
        const char *problem = scan(g_strdelimit(piece, " \t", '_'));
        if (problem)
            return gr_fail(error, GR_ERROR_CONFIG,
                           "Go reads this as a regular expression, and it has %s", problem);
    }
    return true;
}
