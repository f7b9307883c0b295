/* What a roster says about a class: whose each submission is, and who needs a second look. It is
 * complete before the first result arrives. Text is valid UTF-8, but not yet printable. */
#pragma once
#include "roster/match.h"

/* A submission that is credited to nobody, or not to all of its members. */
typedef struct {
    char *submission;
    char *reason; /* follows the name and a colon: "matches nobody in the roster" */
} GrDoubt;

typedef struct {
    GHashTable *credited;      /* a submission's name to its students (GrPerson) in the roster */
    GPtrArray *non_submitters; /* GrPerson, in the roster's order */
    GPtrArray *unmatched, *ambiguous; /* GrDoubt */
} GrAttention;

GrAttention *gr_attention_new(void);
void gr_attention_fill(GrAttention *attention, const GrMatching *matching);
void gr_attention_free(GrAttention *attention);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GrAttention, gr_attention_free)

/* "Ann Lee", or "Ann Lee; Bob Ray" for a group. NULL when `attention` is, or nobody is credited. */
char *gr_attention_name(const GrAttention *attention, const char *submission);
