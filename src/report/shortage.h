/* Declared packages that the machine lacks, and whether a class failed for want of them. */
#pragma once
#include "report/tally.h"

/* All zeros when the assignment declares nothing, or its environment is built. */
typedef struct {
    char *build_command; /* for a shell */
    GStrv absent;        /* NULL, or what was found missing before any grading */
} GrShortage;

void gr_shortage_clear(GrShortage *shortage);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GrShortage, gr_shortage_clear)

/* "numpy, valgrind", cut short when there are many; NULL when nothing is absent. */
char *gr_shortage_names(const GrShortage *shortage);
/* Sentences for the teacher when something is absent and most of the class, at least two
 * submissions, failed. Otherwise NULL, as also when `shortage` is. */
char *gr_shortage_alarm(const GrShortage *shortage, const GrTally *tally);
