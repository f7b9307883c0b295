/* What the downloads of all LMSs share. A layout says whose each entry is; this makes origins. */
#pragma once
#include "intake/origin.h"

/* One entry of a download. It owns all but `item`, and its texts may hold any bytes. */
typedef struct {
    GrItem *item;   /* NULL where the LMS tells of work that is not there */
    char *owner;    /* the same for all the pieces of one student or group, and for no other */
    char *label;    /* the owner's name in results */
    char *id;       /* joins the label where two owners share one */
    char *original; /* NULL, or the name that the student gave it */
    bool is_work;   /* otherwise it only tells of an attempt */
    char *note;     /* NULL, or a sentence for the owner's notices */
    char *attempt;  /* NULL, or the attempt's time as the LMS writes it */
    gint64 serial;  /* of two files with one name, the higher is the later */
    GrReceipt receipt;
    GPtrArray *members; /* GrPerson */
} GrPiece;

GPtrArray *gr_pieces_new(void);
/* Returns the new piece, which counts as work. */
GrPiece *gr_pieces_add(GPtrArray *pieces, GrItem *item, const char *owner, const char *label,
                       const char *id);
/* The fields of `person` may be empty, or hold any bytes. */
void gr_piece_add_member(GrPiece *piece, GrPerson person);
/* For what a student typed into the LMS. `kind` is "text" or "link". */
void gr_piece_mark_typed(GrPiece *piece, const char *kind);

/* A pattern over the bytes of a name. */
GRegex *gr_download_pattern(const char *pattern);
/* The whole match and then every group, "" for one that took no part; NULL without a match. */
GStrv gr_download_match(const GRegex *pattern, const char *text);

/* Whether some items' names match, and no fewer than there are other folders and archives. Fit for
 * patterns that no one would follow by chance. */
bool gr_download_prevails(const GPtrArray *items, const char *pattern);

/* Warns of each of `items` that is in no piece and is not the LMS's `own_file` (or NULL). */
void gr_download_warn_of_strays(const GPtrArray *items, const GPtrArray *pieces, const char *lms,
                                const char *own_file, GPtrArray *warnings);
/* Adds an origin for each owner, of their latest attempt, in order of name. */
void gr_download_group(GPtrArray *pieces, GrOriginKind kind, GPtrArray *origins);
