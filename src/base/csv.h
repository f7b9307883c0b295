/* Writing CSV that a spreadsheet opens safely. A row is its cells, then gr_csv_end_row. */
#pragma once
#include <glib.h>

/* Appends one line of printable text; NULL is a blank. Text that a spreadsheet would take for a
 * formula gets an apostrophe in front. */
void gr_csv_add_text(GString *csv, const char *text);
/* NAN is a blank. */
void gr_csv_add_number(GString *csv, double value, int decimals);
void gr_csv_end_row(GString *csv);
