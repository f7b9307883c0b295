/* Forbidden and allowed text: one regular expression, applied line by line. */
#include "base/text.h"
#include "base/regex.h"
#include "runners/slice.h"
#include "runners/validation/private.h"

#include <string.h>

typedef struct {
    const json_t *task;
    const GrRegex *regex;
    const char *file;
    GrTaskFailure *failure;
    int number;
    char *line; /* with its newline, if it has one */
} Scan;

static GrRegex *compile(const json_t *task, const char *pattern, GError **error)
{
    bool ignores_case = json_is_true(json_object_get(task, "ignores_case"));
    g_autofree char *text = g_strconcat(ignores_case ? "(?i)" : "", pattern, NULL);
    g_autoptr(GBytes) bytes = gr_bytes_from_text(text);
    return gr_regex_new(bytes, GR_REGEX_PYTHON, error);
}

static GrRegex *compile_all(const json_t *task, GError **error)
{
    g_autoptr(GString) joined = g_string_new(NULL);
    const char *key = NULL, *separator = "";
    const json_t *message = NULL;
    json_object_foreach (json_object_get(task, "strings"), key, message) {
        g_string_append_printf(joined, "%s%s", separator, key);
        separator = "|";
    }
    return compile(task, joined->str, error);
}

char *gr_validation_check_strings(const json_t *task)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GrRegex) regex = compile_all(task, &error);
    return regex ? NULL : g_strdup(error->message);
}

/* The message of the first key that matches at `start`. Worked out only for findings that show. */
static const char *message_at(const Scan *scan, size_t start)
{
    const char *key = NULL;
    const json_t *message = NULL;
    json_object_foreach (json_object_get(scan->task, "strings"), key, message) {
        g_autoptr(GrRegex) regex = scan->failure->omitted ? NULL : compile(scan->task, key, NULL);
        g_autoptr(GArray) spans = regex ? gr_regex_find_all(regex, scan->line) : NULL;
        for (guint i = 0; spans && i < spans->len; i++) {
            if (g_array_index(spans, GrRegexSpan, i).start == start)
                return json_string_value(message);
        }
    }
    return "";
}

static void forbid(const Scan *scan, GrRegexSpan span)
{
    /* What follows the newline is not a line of its own, as it would be to `^$`. */
    if (span.start > 0 && scan->line[span.start - 1] == '\n')
        return;
    const char *message = message_at(scan, span.start);
    g_autofree char *plain = g_strdup_printf("'%.*s' is not allowed", (int)(span.end - span.start),
                                             scan->line + span.start);
    gr_task_add_finding(scan->failure, scan->file, scan->number, scan->line,
                        *message ? message : plain);
}

static bool is_python_space(gunichar c)
{
    return g_unichar_isspace(c) || c == '\v' || c == 0x85 || (c >= 0x1c && c <= 0x1f);
}

static void refuse_piece(const Scan *scan, size_t start, size_t end)
{
    const char *first = scan->line + start, *last = scan->line + end;
    while (first < last && is_python_space(g_utf8_get_char(first)))
        first = g_utf8_next_char(first);
    if (first == last)
        return;
    g_autofree char *piece = g_strchomp(g_strndup(first, last - first));
    g_autofree char *message = g_strdup_printf("'%s' is not allowed", piece);
    gr_task_add_finding(scan->failure, scan->file, scan->number, scan->line, message);
}

static bool scan_line(const Scan *scan)
{
    g_autoptr(GArray) spans = gr_regex_find_all(scan->regex, scan->line);
    if (!spans) {
        gr_task_set_problem(scan->failure, "Line %d of %s takes too long to check.", scan->number,
                            scan->file);
        return false;
    }
    bool forbids = gr_task_is(scan->task, "forbid_text");
    size_t rest = 0;
    for (guint i = 0; i < spans->len; i++) {
        GrRegexSpan span = g_array_index(spans, GrRegexSpan, i);
        if (forbids)
            forbid(scan, span);
        else
            refuse_piece(scan, rest, span.start);
        rest = span.end;
    }
    if (!forbids)
        refuse_piece(scan, rest, strlen(scan->line));
    return true;
}

/* A line ends with LF, CRLF or CR, and is returned with LF. */
static char *take_line(const char **rest)
{
    size_t length = strcspn(*rest, "\r\n");
    const char *end = *rest + length;
    char *line = g_strdup_printf("%.*s%s", (int)length, *rest, *end ? "\n" : "");
    *rest = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
    return line;
}

void gr_task_judge_text(const json_t *task, const char *file, GBytes *content,
                        GrTaskFailure *failure)
{
    GrSlice slice = gr_slice_of(content);
    if (slice.size > GR_VALIDATION_MAX_TEXT_BYTES) {
        gr_task_set_problem(failure, "%s is too large to check: the limit is 4 MiB.", file);
        return;
    }
    if (gr_slice_is_binary(slice)) {
        gr_task_set_problem(failure, "%s is not UTF-8 text. Save it as UTF-8.", file);
        return;
    }
    g_autoptr(GrRegex) regex = compile_all(task, NULL);
    g_autofree char *text = g_strndup(slice.data, slice.size);
    const char *rest = g_str_has_prefix(text, "\uFEFF") ? text + strlen("\uFEFF") : text;
    for (int number = 1; *rest; number++) {
        g_autofree char *line = take_line(&rest);
        if (!scan_line(&(Scan){task, regex, file, failure, number, line}))
            return;
    }
}
