/* Words for how the student's own tests did. The staff's tests may run beside them, so a case that
 * belongs to a unit is shown no sooner, and in no more detail, than that unit shows it. */
#pragma once
#include "model/assignment.h"

typedef struct {
    const char *subject;            /* what they ran on: "your own code" */
    const GrOutcome *build, *tests; /* each may be NULL */
    const GrTree *secrets;          /* NULL, or source that gr_practice_add_to must not quote */
} GrPractice;

/* Sets the summary, and adds details. */
void gr_practice_describe(const GrAssignment *assignment, const GrPractice *practice,
                          GrFeedback *feedback);
/* Adds the same as details alone, if the tests were to run. */
void gr_practice_add_to(const GrAssignment *assignment, const GrPractice *practice,
                        GrFeedback *feedback);

/* `mutants` is NULL when none were to be run. */
void gr_practice_describe_mutants(const GrAssignment *assignment, const GrOutcome *mutants,
                                  GrFeedback *feedback);
