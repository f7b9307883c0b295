/* What is remembered of a class once its results have gone by. */
#pragma once
#include "model/result.h"

/* Submissions that were not graded for one reason. */
typedef struct {
    char *reason;
    GPtrArray *names; /* char * */
} GrCause;

typedef struct {
    guint count, graded;
    guint failing;     /* not graded, or short of half the points before any adjustment */
    GArray *percents;  /* double, of each graded result that has a maximum */
    GPtrArray *causes; /* GrCause, in order of appearance */
    GHashTable *cause_by_reason;
} GrTally;

typedef struct {
    double mean, median, lowest, highest;
} GrSpread;

GrTally *gr_tally_new(void);
void gr_tally_free(GrTally *tally);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GrTally, gr_tally_free)

void gr_tally_add(GrTally *tally, const GrResult *result);
guint gr_tally_count_below(const GrTally *tally, double percent);
/* Of `percents`, which must not be empty. */
GrSpread gr_tally_spread(const GrTally *tally);
/* "Graded 5 of 6 submissions: mean 71.2%, median 80%, lowest 0%, highest 100%." */
char *gr_tally_describe(const GrTally *tally);
/* "ann, bob and 12 more", as one printable line; NULL when all were graded. */
char *gr_tally_name_ungraded(const GrTally *tally);
/* "ann: REASON", or "14 submissions (ann, bob and 12 more): REASON". Not yet printable. */
char *gr_cause_describe(const GrCause *cause);
