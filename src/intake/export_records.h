/* Gradescope's submission_metadata.yml. It holds every result of every attempt, so it is read as a
 * stream, and only who submitted and when is kept. */
#pragma once
#include "base/tree.h"

typedef struct {
    char *folder;
    char *created_at;      /* as written, or NULL */
    GPtrArray *submitters; /* GrPerson */
} GrExportRecord;

/* Returns GrExportRecord in the file's order, or NULL with a GR_ERROR_INPUT. */
GPtrArray *gr_export_records_read(const GrEntry *file, GError **error);
