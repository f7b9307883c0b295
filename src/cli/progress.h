/* A progress bar on the last line of the terminal. It does nothing unless stderr is one. */
#pragma once
#include <glib.h>
#include <stdbool.h>

typedef struct {
    bool is_enabled, is_shown;
    guint total;
    gint64 started_us;
} GrProgress;

GrProgress gr_progress_start(guint total);
void gr_progress_show(GrProgress *progress, guint done);
/* Call it before anything else is printed, to stdout as well. */
void gr_progress_hide(GrProgress *progress);

/* Whether `fd` is a terminal that understands escape sequences. */
bool gr_terminal_is_capable(int fd);
