/* CSV read with the place of every cell, so that one can be changed and no other byte. */
#pragma once
#include <glib.h>
#include <stdbool.h>

#define GR_SHEET_MAX_CELLS 2000000
#define GR_SHEET_MAX_COLUMNS 16384

typedef struct {
    const char *text;  /* unquoted */
    size_t start, end; /* of the cell as written */
} GrCell;

typedef struct {
    GArray *cells; /* GrCell; never empty */
    guint line;    /* on which the row begins, from 1 */
} GrSheetRow;

typedef struct {
    char separator;
    GPtrArray *rows; /* GrSheetRow, without empty lines */
    GStringChunk *texts;
} GrSheet;

/* Reads the first `max_rows` rows of UTF-8 `text`, after any byte-order mark. An error is a
 * GR_ERROR_INPUT that begins with a line number and a colon. */
GrSheet *gr_sheet_parse(const char *text, char separator, guint max_rows, GError **error);
void gr_sheet_free(GrSheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GrSheet, gr_sheet_free)

/* "" where the row has no such column. */
const char *gr_sheet_text(const GrSheetRow *row, guint column);

typedef struct {
    const GrSheetRow *row;
    guint column;
    const char *text;
} GrSheetEdit;

/* Returns the `text` that `sheet` came from, with `edits` (GrSheetEdit, which get sorted) made.
 * A short row is lengthened, and a quoted cell stays quoted. */
char *gr_sheet_edit(const GrSheet *sheet, const char *text, GArray *edits);
