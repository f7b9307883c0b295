/* JSON that may be printed to a terminal. */
#pragma once
#include <glib.h>

/* Appends serialised JSON and ends the line. Characters that JSON allows in a string but a terminal
 * acts on, or that some readers take for a line's end, become \u escapes. */
void gr_json_append_safely(GString *out, const char *json);
