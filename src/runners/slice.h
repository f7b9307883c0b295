/* A borrowed stretch of bytes, and ways to walk it. */
#pragma once
#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *data; /* never NULL */
    size_t size;
} GrSlice;

GrSlice gr_slice_of(GBytes *bytes);
/* What follows the first `count` bytes. */
GrSlice gr_slice_after(GrSlice slice, size_t count);
bool gr_slice_equal(GrSlice a, GrSlice b);
bool gr_slice_has(GrSlice slice, const char *text);
/* The number of leading bytes that are the same in both. */
size_t gr_slice_common(GrSlice a, GrSlice b);
size_t gr_slice_count_newlines(GrSlice slice);
/* The offset at which the line holding `offset` starts. */
size_t gr_slice_line_start(GrSlice slice, size_t offset);
/* Whether it holds a NUL or is not UTF-8. */
bool gr_slice_is_binary(GrSlice slice);

/* Both take from the front of `*rest`, and return false when nothing is left. A line comes without
 * its newline; words lie between ASCII white space. */
bool gr_slice_take_line(GrSlice *rest, GrSlice *line);
bool gr_slice_take_word(GrSlice *rest, GrSlice *word);
