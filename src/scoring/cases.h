/* The words for a unit that is scored by its tests or mutants. `mark->cases` is not NULL. */
#pragma once
#include "scoring/mark.h"

/* How many more of each a student may see. Negative for no cap. */
typedef struct {
    int failures, hints;
} GrAllowance;

/* Sets the summary and adds the details, of which those past the allowance are for staff. */
void gr_cases_describe(const GrMark *mark, GrAllowance *allowance, GrFeedback *feedback);

/* Adds staff notices when the cases do not fit what the unit expects. */
void gr_cases_audit(const GrMark *mark, GPtrArray *notices);
