/* Conditions on other scores. They read marks, so their order and cycles make no difference. */
#pragma once
#include "scoring/mark.h"

/* NULL when all `gates` hold. Otherwise says why not, naming nothing that is kept from
 * `audience`. `marks` has a GrMark for each unit. Of namesakes, a gate means the last. */
char *gr_gates_explain(const GPtrArray *gates, const GrAssignment *assignment,
                       const GPtrArray *marks, GrVisibility audience);
