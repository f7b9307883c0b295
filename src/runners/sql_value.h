/* PostgreSQL's types, by their OIDs, and when two of their values are equal. */
#pragma once
#include <glib.h>
#include <stdbool.h>

/* From here on, types are those that a schema declares. */
#define GR_SQL_FIRST_USER_TYPE 16384

/* Such as integer and bigint, or varchar and text. */
bool gr_sql_types_are_akin(gint64 a, gint64 b);

/* Returns a text that equal values of a family share, as the numerics 1.50 and 1.5 do. */
char *gr_sql_value_key(gint64 type, const char *value);
