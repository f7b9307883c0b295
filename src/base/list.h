/* Iteration over a GPtrArray that holds no NULL. */
#pragma once
#include <glib.h>

/* GR_EACH (const GrRow, row, result->rows) { ... }   `break` and `continue` work as usual. */
// NOLINTBEGIN(bugprone-macro-parentheses): `type` and `name` form a declaration
#define GR_EACH(type, name, array)                                                                 \
    for (type *name = NULL, **name##_at = (type **)(array)->pdata;                                 \
         name##_at && name##_at < (type **)(array)->pdata + (array)->len && (name = *name##_at);   \
         name##_at++)
// NOLINTEND(bugprone-macro-parentheses)
