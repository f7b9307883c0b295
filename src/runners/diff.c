/* The `diff` program aligns the lines, but never sees them: it gets one number for each line of a
 * window, so its input is small and its answer is only a string of ' ', '-' and '+'. */
#include "runners/diff.h"

#include "base/error.h"
#include "base/file.h"
#include "base/process.h"
#include "runners/visible.h"

#include <string.h>

#define WINDOW_LINES 400
#define CONTEXT_LINES 3
#define MAX_RUN_LINES 12 /* of one side in a row */
#define MAX_SHOWN_LINES 40
#define LINE_WIDTH 120
#define DIFF_TIMEOUT_MS 120000
#define DIFF_MAX_BYTES 65536
#define HEX_ROW_BYTES 16
#define HEX_ROWS 4

typedef struct {
    GrSlice lines[WINDOW_LINES];
    size_t count, next;
    bool is_cut;        /* more lines follow */
    bool lacks_newline; /* the last line has none, and the other text's has one */
} Window;

typedef struct {
    Window expected, actual;
    GString *out;
    GrMarks marks;
    size_t first_line, shown;
} Diff;

static bool ends_in_newline(GrSlice text)
{
    return text.size > 0 && text.data[text.size - 1] == '\n';
}

static void fill_window(Window *window, GrSlice text, GrSlice other)
{
    bool lacks_newline = !ends_in_newline(text) && ends_in_newline(other);
    while (window->count < WINDOW_LINES && gr_slice_take_line(&text, &window->lines[window->count]))
        window->count++;
    window->is_cut = text.size > 0;
    window->lacks_newline = lacks_newline && !window->is_cut;
}

static bool is_unfinished(const Window *window, size_t index)
{
    return window->lacks_newline && index + 1 == window->count;
}

/* A line's number is that of the first expected line that equals it. */
static int number_lines(const Window *window, const Window *expected, GError **error)
{
    g_autoptr(GString) numbers = g_string_new(NULL);
    for (size_t i = 0; i < window->count; i++) {
        size_t twin = 0;
        while (twin < expected->count && !gr_slice_equal(expected->lines[twin], window->lines[i]))
            twin++;
        g_string_append_printf(numbers, "%zu %d\n", twin, is_unfinished(window, i));
    }
    return gr_fd_from_data(numbers->str, numbers->len, error);
}

static GBytes *align(const Diff *diff, GError **error)
{
    g_auto(GrFd) expected = number_lines(&diff->expected, &diff->expected, error);
    if (expected < 0)
        return NULL;
    g_auto(GrFd) actual = number_lines(&diff->actual, &diff->expected, error);
    if (actual < 0)
        return NULL;
    static const char *const argv[] = {"diff",
                                       "--minimal",
                                       "--unchanged-line-format= ",
                                       "--old-line-format=-",
                                       "--new-line-format=+",
                                       "/dev/fd/3",
                                       "/dev/fd/4",
                                       NULL};
    GrProcessSpec spec = {.argv = argv,
                          .fds = (const int[]){expected, actual},
                          .fd_count = 2,
                          .timeout_ms = DIFF_TIMEOUT_MS,
                          .max_output_bytes = DIFF_MAX_BYTES};
    g_auto(GrProcessResult) result = {0};
    if (!gr_process_run(&spec, &result, error))
        return NULL;
    if (result.status > 1) {
        gr_fail(error, GR_ERROR_MACHINE, "diff failed with status %d: %s", result.status,
                gr_slice_of(result.err).data);
        return NULL;
    }
    return g_steal_pointer(&result.out);
}

static void show_line(Diff *diff, char sign, const Window *window, size_t index, size_t focus)
{
    g_string_append_printf(diff->out, "%c ", sign);
    diff->marks |= gr_visible_append(diff->out, window->lines[index], focus, LINE_WIDTH);
    if (sign != ' ' && window->lines[index].size == 0)
        g_string_append(diff->out, "(blank line)");
    g_string_append_c(diff->out, '\n');
    if (is_unfinished(window, index))
        g_string_append(diff->out, "@ no newline at the end of the line above\n");
    diff->shown++;
}

/* A long line is shown where it parts from the line opposite. */
static void show_side(Diff *diff, char sign, size_t count, size_t other_count)
{
    const Window *side = sign == '-' ? &diff->expected : &diff->actual;
    const Window *other = sign == '-' ? &diff->actual : &diff->expected;
    for (size_t i = 0; i < MIN(count, MAX_RUN_LINES); i++) {
        size_t focus = 0;
        if (i < other_count)
            focus = gr_slice_common(side->lines[side->next + i], other->lines[other->next + i]);
        show_line(diff, sign, side, side->next + i, focus);
    }
    if (count > MAX_RUN_LINES)
        g_string_append_printf(diff->out, "@ ... and more %s lines\n",
                               sign == '-' ? "expected" : "of your");
}

static void show_common(Diff *diff, size_t count, bool is_last)
{
    size_t start = diff->actual.next;
    for (size_t i = 0; i < count; i++) {
        bool leads = !is_last && count - i <= CONTEXT_LINES;
        if (leads && i > CONTEXT_LINES && count - i == CONTEXT_LINES)
            g_string_append_printf(diff->out, "@ from line %zu\n", diff->first_line + start + i);
        if (i < CONTEXT_LINES || leads)
            show_line(diff, ' ', &diff->actual, start + i, 0);
    }
}

static bool has_run_out(const Window *window)
{
    return window->is_cut && window->next >= window->count;
}

static void show_script(Diff *diff, const char *script)
{
    while (*script && diff->shown < MAX_SHOWN_LINES && !has_run_out(&diff->expected) &&
           !has_run_out(&diff->actual)) {
        size_t common = strspn(script, " ");
        size_t missing = strspn(script + common, "-");
        size_t extra = strspn(script + common + missing, "+");
        script += MAX(common + missing + extra, 1);
        show_common(diff, common, missing + extra == 0);
        diff->expected.next += common;
        diff->actual.next += common;
        show_side(diff, '-', missing, extra);
        show_side(diff, '+', extra, missing);
        diff->expected.next += missing;
        diff->actual.next += extra;
    }
    if (strpbrk(script, "-+") || diff->expected.is_cut || diff->actual.is_cut)
        g_string_append(diff->out, "@ later lines are not shown\n");
}

char *gr_diff_text(GrSlice expected, GrSlice actual, size_t lines_before, GError **error)
{
    size_t start = gr_slice_line_start(actual, gr_slice_common(expected, actual));
    for (int i = 0; i < CONTEXT_LINES && start > 0; i++)
        start = gr_slice_line_start(actual, start - 1);
    g_autofree Diff *diff = g_new0(Diff, 1);
    diff->first_line = lines_before + gr_slice_count_newlines((GrSlice){actual.data, start}) + 1;
    fill_window(&diff->expected, gr_slice_after(expected, start), actual);
    fill_window(&diff->actual, gr_slice_after(actual, start), expected);

    g_autoptr(GBytes) script = align(diff, error);
    if (!script)
        return NULL;
    diff->out = g_string_new(NULL);
    if (start > 0)
        g_string_append_printf(diff->out, "@ from line %zu\n", diff->first_line);
    show_script(diff, gr_slice_of(script).data);
    gr_visible_append_legend(diff->out, diff->marks, "@ ");
    return g_string_free(diff->out, false);
}

static void show_hex_row(GString *out, char sign, size_t offset, GrSlice row)
{
    if (row.size == 0)
        return;
    g_string_append_printf(out, "%c %8zu ", sign, offset);
    for (size_t i = 0; i < row.size; i++)
        g_string_append_printf(out, " %02x", (guchar)row.data[i]);
    g_string_append_c(out, '\n');
}

char *gr_diff_bytes(GrSlice expected, GrSlice actual)
{
    GString *out = g_string_new("@ offset, then bytes in hexadecimal\n");
    size_t offset = gr_slice_common(expected, actual) / HEX_ROW_BYTES * HEX_ROW_BYTES;
    for (int i = 0; i < HEX_ROWS; i++, offset += HEX_ROW_BYTES) {
        GrSlice wanted = gr_slice_after(expected, offset), got = gr_slice_after(actual, offset);
        wanted.size = MIN(wanted.size, HEX_ROW_BYTES);
        got.size = MIN(got.size, HEX_ROW_BYTES);
        bool same = gr_slice_equal(wanted, got);
        show_hex_row(out, same ? ' ' : '-', offset, wanted);
        if (!same)
            show_hex_row(out, '+', offset, got);
    }
    return g_string_free(out, false);
}
