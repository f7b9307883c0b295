/* Showing a line so that no difference in it can hide. */
#pragma once
#include "runners/slice.h"

/* The stand-ins that were used, so that a legend explains only those. */
typedef enum {
    GR_MARK_SPACE = 1 << 0,
    GR_MARK_TAB = 1 << 1,
    GR_MARK_CR = 1 << 2,
    GR_MARK_NUL = 1 << 3,
    GR_MARK_NO_BREAK = 1 << 4,
    GR_MARK_INVISIBLE = 1 << 5,
    GR_MARK_BYTE = 1 << 6,
} GrMarks;

/* Appends printable text for about `width` bytes of `line`, chosen to include the offset `focus`,
 * with "..." for what is left out. */
GrMarks gr_visible_append(GString *out, GrSlice line, size_t focus, size_t width);

/* A short piece of `line` around `focus`, in double quotes. */
char *gr_visible_quote(GrSlice line, size_t focus);

/* Appends one line for each mark, starting with `prefix`. */
void gr_visible_append_legend(GString *out, GrMarks marks, const char *prefix);
