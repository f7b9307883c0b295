/* Whose each submission is. Nothing is guessed: what is not certain is credited to nobody. */
#pragma once
#include "roster/roster.h"

typedef struct {
    const char *submission;
    const GPtrArray *members; /* GrPerson; NULL or empty when only the name is known */
} GrClaim;

typedef struct {
    char *submission;
    GPtrArray *students; /* GrStudent: those credited */
    /* char *: why it, or one of its members, is not. Each follows its name and a colon. */
    GPtrArray *unmatched, *ambiguous;
} GrPairing;

typedef struct {
    GPtrArray *pairings;       /* GrPairing, one for each claim and in their order */
    GPtrArray *non_submitters; /* GrStudent that no submission may belong to */
    GPtrArray *notes;          /* char * */
} GrMatching;

/* `slugs` (NULL-terminated) are the assignment's names, for entries like CLASSROOM-SLUG-USERNAME.
 * The roster must outlive the matching. */
GrMatching *gr_roster_match(const GrRoster *roster, const GrClaim *claims, size_t count,
                            const char *const *slugs);
void gr_matching_free(GrMatching *matching);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GrMatching, gr_matching_free)
