/* Comparing the results of two queries. No I/O and no state.
 *
 * A table is {"columns": [{"name": TEXT, "type": OID}, ...], "rows": [[TEXT or null, ...], ...]},
 * with each value as PostgreSQL prints it. A column may have a "type_name" for messages. "count" is
 * the number of rows, when "rows" holds only the first of them. */
#pragma once
#include "model/feedback.h"

#include <jansson.h>

/* The titles of details. The first two show what is expected. */
#define GR_TITLE_MISSING_ROWS "Missing rows"
#define GR_TITLE_EXPECTED_ROW "Expected row"
#define GR_TITLE_SURPLUS_ROWS "Surplus rows"

/* Whether `table`, which may be NULL or anything, has that shape. */
bool gr_sql_table_is_valid(const json_t *table);

/* Two valid tables match when they have the same column names in order, types of one family, and
 * the same rows. Otherwise `feedback` gets a summary and the missing and surplus rows. */
bool gr_sql_tables_match(const json_t *expected, const json_t *actual, bool is_ordered,
                         GrFeedback *feedback);
