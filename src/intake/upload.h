/* Work as a student sent it, and the repairs that make it what they meant to send. */
#pragma once
#include "base/cancel.h"
#include "intake/expected.h"

typedef struct {
    GrTree *files; /* changed in place */
    GrExpected *expected;
    GPtrArray *notes;  /* char *: a sentence for each repair, and for each that would be a guess */
    const char *doubt; /* NULL, or the first note of the second kind */
} GrUpload;

/* Whether `files` are one archive and nothing else but an operating system's litter. */
bool gr_upload_is_lone_archive(const GrTree *files);

/* Whether all files are documents that the assignment does not name. */
bool gr_upload_is_paperwork(const GrUpload *upload);

/* Unpacks archives, removes litter and wrapping folders, and corrects names. */
bool gr_upload_repair(GrUpload *upload, const GrCancel *cancel, GError **error);

/* The parts of gr_upload_repair. */

void gr_upload_note(GrUpload *upload, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Marks the latest note as one about a choice that was not made. */
void gr_upload_mark_doubt(GrUpload *upload);
/* "a, b and c", cut short when `paths` (char *) are many. */
char *gr_upload_list(const GPtrArray *paths);

/* Whether nothing at the top is work: no file that the assignment names, and no other file but
 * documents and archives. */
bool gr_upload_top_is_bare(const GrUpload *upload);
/* Lifts what one wrapping folder holds to the top. False when there is no such folder. */
bool gr_upload_unwrap(GrUpload *upload);

/* Renames what differs from a name in the assignment only by letter case. */
void gr_upload_respell(GrUpload *upload);
/* Gives a lone file, named after its owner, the one name of its kind in the assignment. */
void gr_upload_name_lone_file(GrUpload *upload);
/* Makes main-1.c main.c again, where the assignment or the student's code calls it that. */
void gr_upload_unnumber(GrUpload *upload);
