/* Random patterns must be refused, and must match, exactly as they do in the real Python. */
#include "base/file.h"
#include "base/process.h"
#include "base/regex.h"
#include "base/text.h"

#define PATTERNS 20000
#define SUBJECTS 12

static const char *const pattern_parts[] = {
    "a",     "a",     "b",       "b",     "A",         "é",    "İ",    "1",        " ",
    "\n",    ".",     "^",       "$",     "|",         "(",    ")",    ")",        "(a)",
    "(b|)",  "(?:",   "(?=",     "(?!",   "(?<=",      "(?<!", "(?>",  "(?P<n>a)", "(?P=n)",
    "(?<n>", "(?(1)", "(?#c)",   "(?i)",  "(?a)",      "(?s)", "(?x)", "(?ai)",    "(?i:",
    "(?-m:", "(?s:",  "(?a:",    "#",     "*",         "+",    "?",    "*?",       "{2}",
    "{,2}",  "{1,}",  "{2,1}",   "{",     "}",         "[",    "[^",   "]",        "]",
    "-",     "[a-c]", "[^\\W1]", "[\\S]", "[:alpha:]", "\\d",  "\\D",  "\\w",      "\\W",
    "\\s",   "\\S",   "\\b",     "\\B",   "\\A",       "\\Z",  "\\1",  "\\2",      "\\n",
    "\\v",   "\\x61", "\\u00e9", "\\141", "\\0",       "\\p",  "\\e",  "\\-",
};
static const char *const subject_parts[] = {
    "a", "a", "a", "b",  "b",  "A",    "é", "É", "i", "1",
    "٣", "_", " ", "\n", "\r", "\x1c", "-", "]", "{",
};

/* Reads a pattern and its subjects from each line, and prints an E or a digit for each subject. */
static const char oracle[] =
    "import re\n"
    "for line in open(3):\n"
    "    pattern, *subjects = [bytes.fromhex(word).decode() for word in line.split()]\n"
    "    try:\n"
    "        regex = re.compile(pattern, re.M)\n"
    "    except re.error:\n"
    "        print('E')\n"
    "    else:\n"
    "        print(''.join('01'[bool(regex.search(text))] for text in subjects))\n";

static char *make_text(GRand *random, const char *const *parts, int part_count, GString *line)
{
    GString *text = g_string_new(NULL);
    for (int left = g_rand_int_range(random, 1, 7); left > 0; left--)
        g_string_append(text, parts[g_rand_int_range(random, 0, part_count)]);
    for (size_t i = 0; i < text->len; i++)
        g_string_append_printf(line, "%02x", (guchar)text->str[i]);
    g_string_append_c(line, ' ');
    return g_string_free(text, false);
}

static char *answer(GRand *random, const char *pattern, GString *questions)
{
    g_autoptr(GBytes) source = gr_bytes_from_text(pattern);
    g_autoptr(GrRegex) regex = gr_regex_new(source, GR_REGEX_PYTHON, NULL);
    GString *matches = g_string_new(regex ? "" : "E");
    for (int i = 0; regex && i < SUBJECTS; i++) {
        g_autofree char *text =
            make_text(random, subject_parts, G_N_ELEMENTS(subject_parts), questions);
        g_autoptr(GBytes) subject = gr_bytes_from_text(text);
        g_string_append_printf(matches, "%d", gr_regex_search(regex, subject));
    }
    g_string_append_c(questions, '\n');
    return g_string_free(matches, false);
}

static GStrv ask_python(const GString *questions)
{
    g_auto(GrFd) fd = gr_fd_from_data(questions->str, questions->len, NULL);
    GrProcessSpec spec = {.argv = (const char *[]){"python3", "-Wignore", "-c", oracle, NULL},
                          .fds = &fd,
                          .fd_count = 1,
                          .timeout_ms = 240000,
                          .max_output_bytes = questions->len};
    g_auto(GrProcessResult) result = {0};
    g_assert_true(gr_process_run(&spec, &result, NULL));
    g_assert_cmpstr(g_bytes_get_data(result.err, NULL), ==, "");
    return g_strsplit(g_bytes_get_data(result.out, NULL), "\n", -1);
}

static void test_against_python(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) questions = g_string_new(NULL);
    g_auto(GStrv) patterns = g_new0(char *, PATTERNS + 1);
    g_auto(GStrv) ours = g_new0(char *, PATTERNS + 1);
    for (int i = 0; i < PATTERNS; i++) {
        patterns[i] = make_text(random, pattern_parts, G_N_ELEMENTS(pattern_parts), questions);
        ours[i] = answer(random, patterns[i], questions);
    }
    g_auto(GStrv) theirs = ask_python(questions);
    g_assert_cmpuint(g_strv_length(theirs), ==, PATTERNS + 1);
    for (int i = 0; i < PATTERNS; i++) {
        if (g_str_equal(ours[i], theirs[i]))
            continue;
        g_test_message("/%s/ gives %s, but in Python %s", patterns[i], ours[i], theirs[i]);
        g_test_fail();
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/regex/against-python", test_against_python);
    return g_test_run();
}
