#include "cli/progress.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

enum {
    BAR_CELLS = 24,
    USUAL_COLUMNS = 80,
};

bool gr_terminal_is_capable(int fd)
{
    return isatty(fd) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

GrProgress gr_progress_start(guint total)
{
    GrProgress progress = {.is_enabled = gr_terminal_is_capable(STDERR_FILENO),
                           .total = total,
                           .started_us = g_get_monotonic_time()};
    gr_progress_show(&progress, 0);
    return progress;
}

static size_t terminal_columns(void)
{
    struct winsize size;
    bool is_known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
    return is_known ? size.ws_col : USUAL_COLUMNS;
}

static void append_time_left(GString *line, const GrProgress *progress, guint done)
{
    gint64 spent_us = g_get_monotonic_time() - progress->started_us;
    if (done == 0 || spent_us < G_USEC_PER_SEC)
        return;
    int seconds = (int)(spent_us / done * (progress->total - done) / G_USEC_PER_SEC) + 1;
    g_string_append_printf(line, ", about %d:%02d left", seconds / 60, seconds % 60);
}

void gr_progress_show(GrProgress *progress, guint done)
{
    if (!progress->is_enabled || done >= progress->total)
        return;
    g_autoptr(GString) line = g_string_new("Grading [");
    for (guint cell = 0; cell < BAR_CELLS; cell++)
        g_string_append_c(line, cell < done * BAR_CELLS / progress->total ? '#' : '.');
    g_string_append_printf(line, "] %u/%u", done, progress->total);
    append_time_left(line, progress, done);
    /* A line that wraps cannot be erased. */
    g_string_truncate(line, terminal_columns() - 1);
    fprintf(stderr, ERASE_LINE "%s", line->str);
    progress->is_shown = true;
}

void gr_progress_hide(GrProgress *progress)
{
    if (progress->is_shown)
        fputs(ERASE_LINE, stderr);
    progress->is_shown = false;
}
