#include "base/error.h"
#include "runners/report_file.h"
#include "runners/slice.h"

#include <string.h>

enum {
    SUBTEST_INDENT = 4,
    MAX_DEPTH = 16,
    MAX_NAME_BYTES = 200, /* a parent's name is repeated for each of its subtests */
    MAX_CASES = 100000,
};

/* The tests at one depth. */
typedef struct {
    guint64 planned, seen;
    bool has_plan;
    guint first_child; /* the cases from here on are subtests of its next test */
} Level;

typedef struct {
    GrOutcome *outcome;
    GrTapGaps *gaps;
    GRegex *test_line;
    Level levels[MAX_DEPTH];
    size_t depth; /* of the last test */

    GrCase *explained; /* NULL, or the failure that `diagnostics` are about */
    GString *diagnostics;
    bool follows_test, skips_value;
    size_t yaml_indent; /* 0 outside a YAML block */
} Reader;

static void finish_diagnostics(Reader *reader)
{
    if (reader->explained && reader->diagnostics->len > 0) {
        g_free(reader->explained->output);
        reader->explained->output = gr_report_excerpt(reader->diagnostics->str);
    }
    reader->explained = NULL;
    g_string_truncate(reader->diagnostics, 0);
}

static void close_level(Reader *reader, size_t depth)
{
    Level *level = &reader->levels[depth];
    if (level->planned > level->seen)
        reader->gaps->unreported += level->planned - level->seen;
    *level = (Level){.first_child = reader->outcome->cases->len};
}

/* Returns whether one of them failed. */
static bool adopt_subtests(Reader *reader, guint first, const char *parent, bool is_skipped)
{
    bool has_failure = false;
    for (guint i = first; i < reader->outcome->cases->len; i++) {
        GrCase *item = reader->outcome->cases->pdata[i];
        g_autofree char *own = item->name;
        item->name = g_strconcat(parent, " > ", own, NULL);
        item->status = is_skipped ? GR_STATUS_SKIPPED : item->status;
        has_failure |= item->status == GR_STATUS_FAIL;
    }
    return has_failure;
}

/* Takes off the directive, and undoes the escapes. Returns whether it is a SKIP or a TODO. */
static bool read_description(const char *text, GString *name)
{
    for (; *text; text++) {
        if (*text == '#') {
            const char *word = text + 1 + strspn(text + 1, " \t");
            if (!g_ascii_strncasecmp(word, "skip", 4) ||
                (!g_ascii_strncasecmp(word, "todo", 4) && !g_ascii_isalnum(word[4])))
                return true;
        }
        text += *text == '\\' && (text[1] == '#' || text[1] == '\\');
        if (name->len < MAX_NAME_BYTES)
            g_string_append_c(name, *text);
    }
    return false;
}

static void read_test(Reader *reader, size_t depth, bool is_ok, const char *description)
{
    finish_diagnostics(reader);
    Level *level = &reader->levels[depth];
    level->seen++;
    g_autoptr(GString) written = g_string_new(NULL);
    bool is_skipped = read_description(description, written);
    g_autofree char *name = *g_strchomp(written->str)
                                ? g_utf8_make_valid(written->str, -1)
                                : g_strdup_printf("Test %" G_GUINT64_FORMAT, level->seen);

    bool has_subtests = level->first_child < reader->outcome->cases->len;
    bool is_explained = adopt_subtests(reader, level->first_child, name, is_skipped);
    GrStatus status = is_skipped ? GR_STATUS_SKIPPED : is_ok ? GR_STATUS_PASS : GR_STATUS_FAIL;
    if (!has_subtests || (status == GR_STATUS_FAIL && !is_explained)) {
        GrCase *item = gr_outcome_add_case(reader->outcome, name, status);
        reader->explained = status == GR_STATUS_FAIL ? item : NULL;
    }
    level->first_child = reader->outcome->cases->len;
    for (size_t deeper = depth + 1; deeper < MAX_DEPTH; deeper++)
        close_level(reader, deeper);
    reader->depth = depth;
    reader->follows_test = true;
}

/* A second plan at one depth starts the output of another program. */
static void read_plan(Reader *reader, size_t depth, const char *digits)
{
    Level *level = &reader->levels[depth];
    finish_diagnostics(reader);
    bool is_last = level->seen > 0 && !level->has_plan;
    if (level->has_plan)
        close_level(reader, depth);
    level->planned = MIN(g_ascii_strtoull(digits, NULL, 10), MAX_CASES);
    level->has_plan = true;
    if (is_last)
        close_level(reader, depth);
    reader->gaps->lacks_plan &= depth > 0;
}

/* Returns whether the line is part of a YAML block. It is shown as text, less what is only noise.
 */
static bool read_yaml(Reader *reader, const char *line, size_t indent)
{
    static const char *const noise[] = {"duration_ms:", "failureType:", "stack:"};
    const char *text = line + indent;
    if (reader->follows_test && indent > reader->depth * SUBTEST_INDENT &&
        g_str_equal(text, "---")) {
        reader->yaml_indent = indent;
        reader->follows_test = false;
        return true;
    }
    reader->follows_test = false;
    if (*text && indent < reader->yaml_indent)
        reader->yaml_indent = 0;
    if (reader->yaml_indent == 0)
        return false;
    if (*text && indent == reader->yaml_indent) {
        reader->skips_value = false;
        for (size_t i = 0; i < G_N_ELEMENTS(noise); i++)
            reader->skips_value |= g_str_has_prefix(text, noise[i]);
    }
    if (indent == reader->yaml_indent && g_str_equal(text, "..."))
        reader->yaml_indent = 0;
    else if (!reader->skips_value)
        g_string_append_printf(reader->diagnostics, "%s\n",
                               line + MIN(indent, reader->yaml_indent));
    return true;
}

static void read_line(Reader *reader, const char *line)
{
    size_t indent = strspn(line, " "), depth = indent / SUBTEST_INDENT;
    const char *text = line + indent;
    if (read_yaml(reader, line, indent) || indent % SUBTEST_INDENT != 0 || depth >= MAX_DEPTH)
        return;
    g_autoptr(GMatchInfo) match = NULL;
    int end = 0;
    if (g_regex_match(reader->test_line, text, 0, &match) &&
        g_match_info_fetch_pos(match, 0, NULL, &end))
        read_test(reader, depth, *text == 'o', text + end);
    else if (g_str_has_prefix(text, "1..") && g_ascii_isdigit(text[3]))
        read_plan(reader, depth, text + 3);
    else if (!g_ascii_strncasecmp(text, "Bail out!", strlen("Bail out!")))
        reader->gaps->bail_out = gr_report_excerpt(text);
    else if (g_str_has_prefix(text, "# Subtest"))
        finish_diagnostics(reader);
    else if (*text == '#')
        g_string_append_printf(reader->diagnostics, "%s\n", text + 1 + (text[1] == ' '));
}

bool gr_tap_read(GBytes *report, GrOutcome *outcome, GrTapGaps *gaps, GError **error)
{
    g_autofree char *text = gr_report_decode(report, error);
    if (!text)
        return false;
    g_autoptr(GString) diagnostics = g_string_new(NULL);
    g_autoptr(GRegex) test_line =
        g_regex_new("^(not )?ok(\\s+|$)(\\d+(\\s+|$))?(-(\\s+|$))?", G_REGEX_RAW, 0, NULL);
    Reader reader = {outcome, gaps, test_line, .diagnostics = diagnostics};
    guint before = outcome->cases->len;
    for (size_t depth = 0; depth < MAX_DEPTH; depth++)
        reader.levels[depth].first_child = before;

    *gaps = (GrTapGaps){.lacks_plan = true};
    GrSlice rest = {text, strlen(text)}, slice;
    while (!gaps->bail_out && gr_slice_take_line(&rest, &slice)) {
        g_autofree char *line = g_strndup(slice.data, slice.size);
        read_line(&reader, g_strchomp(line));
        if (outcome->cases->len > MAX_CASES) {
            g_ptr_array_set_size(outcome->cases, (int)before);
            return gr_fail(error, GR_ERROR_INPUT, "it has more than %d tests", MAX_CASES);
        }
    }
    finish_diagnostics(&reader);
    for (size_t depth = 0; depth < MAX_DEPTH; depth++)
        close_level(&reader, depth);
    return true;
}
