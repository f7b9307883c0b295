/* Judging the student's tests by how they fare on good and faulty implementations. */
#pragma once
#include "runners/runner.h"

/* The step's GrVariant in the order to run them. The first good one leads, and comes once more
 * among the shuffled rest, so tests gain nothing by working out which run they are in. */
GPtrArray *gr_variants_order(const GrStep *step);

/* The step's own files with the variant's over them. */
GrTree *gr_variant_files(const GrStep *step, const GrVariant *variant);

/* Adds one run to `outcome`, which starts as a pass. After a failure on a good variant it has no
 * cases and a summary, and no more runs are needed. A faulty variant whose setup fails is a
 * GR_ERROR_CONFIG, as the same tests built with a good one. */
bool gr_variant_judge(const GrJudgeInput *input, const GrVariant *variant, bool is_first,
                      GrOutcome *outcome, GError **error);
