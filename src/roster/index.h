/* Finding a roster's students by what is known of them. */
#pragma once
#include "roster/roster.h"

/* The identifiers come first, strongest first. */
typedef enum {
    GR_KEY_LMS_ID,
    GR_KEY_PARTICIPANT_ID,
    GR_KEY_STUDENT_ID,
    GR_KEY_USERNAME,
    GR_KEY_EMAIL,
    GR_KEY_NAME,    /* in any case and punctuation, with the family name first or last */
    GR_KEY_MAILBOX, /* an email address up to its @ */
    GR_KEY_GROUP,
    GR_KEY_COUNT,
} GrKey;

typedef struct GrRosterIndex GrRosterIndex;
GrRosterIndex *gr_roster_index_new(const GrRoster *roster);
void gr_roster_index_free(GrRosterIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GrRosterIndex, gr_roster_index_free)

/* Adds to `found` each GrStudent that it lacks and whose `key` is `text`. With `ignores_zeros`,
 * an identifier may have lost its leading zeros on one side. */
void gr_roster_index_find(const GrRosterIndex *index, GrKey key, const char *text,
                          bool ignores_zeros, GPtrArray *found);

/* For the identifiers and the name; may be NULL. */
const char *gr_person_key(const GrPerson *person, GrKey key);
/* Whether both have this identifier, and it differs by more than case or lost zeros. */
bool gr_people_conflict(const GrPerson *a, const GrPerson *b, GrKey key);
bool gr_names_share_a_word(const char *a, const char *b);
