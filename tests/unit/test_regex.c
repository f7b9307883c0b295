#include "base/error.h"
#include "base/regex.h"
#include "base/text.h"

#define PY GR_REGEX_PYTHON
#define JS GR_REGEX_JAVASCRIPT
#define REFUSED ((GrMatch)-1)
#define YES GR_MATCH_YES
#define NO GR_MATCH_NO
#define MIB ((size_t)1024 * 1024)

static const struct regex_case {
    const char *path;
    GrRegexDialect dialect;
    const char *pattern, *subject;
    GrMatch match;
    size_t padded_size; /* if set, the subject is repeated to this size and followed by `tail` */
    const char *tail;
} cases[] = {
    {"/python/anchors-at-every-line", PY, "^b$", "a\nb\nc", YES},
    {"/python/start-after-last-newline", PY, "\\n^", "a\n", YES},
    {"/python/Z-is-the-very-end", PY, "a\\Z", "a\n", NO},
    {"/python/z-equals-Z", PY, "a\\z", "a", YES},
    {"/python/dot-takes-cr", PY, "a.b", "a\rb", YES},
    {"/python/unicode-classes", PY, "^\\d\\w\\s$", "٣é\x1c", YES},
    {"/python/ascii-flag", PY, "(?a)\\w", "é", NO},
    {"/python/count-without-minimum", PY, "^a{,2}$", "aa", YES},
    {"/python/no-posix-classes", PY, "^[[:alpha:]]$", "a]", YES},
    {"/python/broken-utf8-is-one-character", PY, "^a.b$",
     "a\xff"
     "b",
     YES},
    {"/python/named-characters", PY, "^\\N{EM DASH}[\\N{digit one}-3]$", "—2", YES},
    {"/python/refuses-unknown-names", PY, "\\N{NO SUCH THING}", "", REFUSED},
    {"/python/refuses-unclosed-names", PY, "\\N{EM DASH", "", REFUSED},
    {"/python/refuses-properties", PY, "\\p{L}", "", REFUSED},
    {"/python/refuses-late-flags", PY, "a(?i)", "", REFUSED},
    {"/python/refuses-uneven-lookbehind", PY, "(?<=a|bc)", "", REFUSED},
    {"/python/refuses-verbs", PY, "(*ACCEPT)", "", REFUSED},
    {"/javascript/end-is-the-very-end", JS, "a$", "a\n", NO},
    {"/javascript/start-is-the-very-start", JS, "^b", "a\nb", NO},
    {"/javascript/ascii-classes", JS, "\\d|\\w|\\b", "٣é", NO},
    {"/javascript/unicode-space", JS, "^\\s$", "\xef\xbb\xbf", YES},
    {"/javascript/dot-refuses-cr", JS, "a.b", "a\rb", NO},
    {"/javascript/emoji-is-two-units", JS, "^..$", "😀", YES},
    {"/javascript/surrogate-escapes", JS, "^\\ud83d\\ude00$", "😀", YES},
    {"/javascript/unknown-escape-is-a-letter", JS, "^\\p{L}\\Z$", "p{L}Z", YES},
    {"/javascript/count-needs-minimum", JS, "^a{,2}$", "a{,2}", YES},
    {"/javascript/negated-empty-class", JS, "a[^]b", "a\nb", YES},
    {"/javascript/unset-group-is-empty", JS, "^(a)?\\1+b$", "b", YES},
    {"/javascript/named-group", JS, "(?<x>a)\\k<x>", "aa", YES},
    {"/javascript/refuses-flags", JS, "(?i)a", "", REFUSED},
    {"/javascript/refuses-possessive", JS, "a*+", "", REFUSED},
    {"/work/exponential", PY, "^(a+)+$", "a", GR_MATCH_GAVE_UP, 64, "!"},
    {"/work/quadratic", PY, "(?=\\w+\\s\\d)", "a", GR_MATCH_GAVE_UP, MIB, " x"},
    {"/work/long-count", PY, "\\d{50000}x", "1", GR_MATCH_GAVE_UP, MIB, "y"},
    {"/work/honest-words", PY, "\\b\\w+: \\d+$", "some words\n", YES, 16 * MIB, "sum: 12"},
    {"/work/honest-dot-star", PY, ".*sum.*", "some words\n", YES, 16 * MIB, "sum"},
    {"/work/honest-group-loop", PY, "\\A(.|\\n)*sum", "some words\n", YES, 16 * MIB, "sum"},
    {"/work/honest-line-loop", PY, "\\A(\\d+\\n)+\\Z", "12345\n", YES, 16 * MIB, ""},
    {"/work/honest-javascript", JS, ".*sum", "some more words on a long line of output\n", YES,
     16 * MIB, "sum"},
};

static GBytes *make_subject(const struct regex_case *c)
{
    GString *subject = g_string_new(c->subject);
    while (subject->len < c->padded_size)
        g_string_append(subject, c->subject);
    return g_string_free_to_bytes(g_string_append(subject, c->tail ? c->tail : ""));
}

static void test_regex(const void *data)
{
    const struct regex_case *c = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) pattern = gr_bytes_from_text(c->pattern);
    g_autoptr(GrRegex) regex = gr_regex_new(pattern, c->dialect, &error);
    if (c->match == REFUSED) {
        g_assert_error(error, GR_ERROR, GR_ERROR_CONFIG);
        return;
    }
    g_assert_no_error(error);
    g_autoptr(GBytes) subject = make_subject(c);
    g_assert_cmpint(gr_regex_search(regex, subject), ==, c->match);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_test_add_data_func(cases[i].path, &cases[i], test_regex);
    return g_test_run();
}
