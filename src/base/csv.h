/* Writing CSV that a spreadsheet opens safely. A row is its cells, then gr_csv_end_row. */
#pragma once
#include <glib.h>

/* One line of printable text, after an apostrophe if a spreadsheet would take it for a formula. */
char *gr_csv_defuse(const char *text);
/* Appends the defused text; NULL is a blank. */
void gr_csv_add_text(GString *csv, const char *text);
/* NAN is a blank. */
void gr_csv_add_number(GString *csv, double value, int decimals);
void gr_csv_end_row(GString *csv);
