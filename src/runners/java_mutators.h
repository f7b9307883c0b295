/* PIT's names for mutation operators and their groups. */
#pragma once
#include <glib.h>

/* Returns the operators that `names` stand for, then its hand-written mutants, each once. NULL or
 * an empty list stands for DEFAULTS, and "-NAME" takes away. A name that is not built in gives NULL
 * and a GR_ERROR_CONFIG. */
GStrv gr_java_mutators_expand(const char *const *names, GError **error);
