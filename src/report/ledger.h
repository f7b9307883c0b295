/* A folder that gradus shares with the user, and the record of which files in it gradus wrote.
 *
 * The record is the file `.gradus-manifest`: a version line, then "SHA256 PATH" lines. A line is
 * appended before its file is written, so an interrupted run leaves no file unaccounted for. A file
 * is replaced or removed only while its content is one that the record lists for it. */
#pragma once
#include <glib.h>
#include <stdbool.h>

typedef struct GrLedger GrLedger;

/* Makes the folder if need be, checks that it can be written, and locks out other runs. `notes`
 * must outlive the ledger, and gets a sentence (char *) for what is set aside or removed. */
GrLedger *gr_ledger_open(const char *folder, GPtrArray *notes, GError **error);
void gr_ledger_free(GrLedger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GrLedger, gr_ledger_free)

/* Paths are relative to the folder and hold no newline. */

/* A GR_ERROR_USAGE when `path` could not be written, or something not of gradus is in its way. */
bool gr_ledger_check(const GrLedger *ledger, const char *path, GError **error);
/* Writes atomically. A file there that someone else wrote or changed is renamed first. */
bool gr_ledger_write(GrLedger *ledger, const char *path, const void *data, size_t size,
                     GError **error);
/* Whether files of earlier runs that this one has not written lie directly in `folder`. */
bool gr_ledger_has_leftovers(const GrLedger *ledger, const char *folder);
/* Renames what an earlier run wrote at `path`, if unchanged. `reason` follows its name in a note.
 */
bool gr_ledger_keep(GrLedger *ledger, const char *path, const char *reason, GError **error);
/* Removes from `folders` the unchanged files of earlier runs that this one did not write again. */
bool gr_ledger_sweep(GrLedger *ledger, const char *const *folders, GError **error);
