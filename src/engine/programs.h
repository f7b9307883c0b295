/* Which programs a shell command will look for on PATH. */
#pragma once
#include <glib.h>
#include <stdbool.h>

/* The bare words in command position, including after `env`, `timeout 5` and the like, less those
 * that the command first looks for itself. `*is_certain` says that the command is simple enough for
 * each to be a program or a builtin, rather than a function, a pattern or a line of a
 * here-document. */
GStrv gr_programs_named(const char *command, bool *is_certain);
