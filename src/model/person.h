/* A student, as far as a download or a roster tells. Every field is valid UTF-8, or NULL. */
#pragma once
#include <glib.h>

typedef struct {
    char *name; /* as written there: "Ann Lee" or "Lee, Ann" */
    char *email;
    char *username;
    char *student_id;     /* the institution's; text, so leading zeros count */
    char *lms_id;         /* the LMS's own number for the user, as in Canvas's ID column */
    char *participant_id; /* Moodle's number within one assignment */
} GrPerson;

/* An empty list of GrPerson. */
GPtrArray *gr_people_new(void);
/* Adds a copy. */
void gr_people_add(GPtrArray *people, const GrPerson *person);
void gr_people_extend(GPtrArray *people, const GPtrArray *from);

/* The name or, without one, the most readable identifier. Never NULL. */
const char *gr_person_label(const GrPerson *person);
