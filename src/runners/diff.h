/* Showing where two unequal texts part, in bounded space however long they are. */
#pragma once
#include "runners/slice.h"

/* The text of a GR_DETAIL_DIFF, from just before the first difference. `lines_before` lines of the
 * output were trimmed off before `actual`. An error is a fault of the machine. */
char *gr_diff_text(GrSlice expected, GrSlice actual, size_t lines_before, GError **error);

/* Likewise as a hex dump. */
char *gr_diff_bytes(GrSlice expected, GrSlice actual);
