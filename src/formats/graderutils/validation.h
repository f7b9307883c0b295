/* The `validation` part of test_config.yaml. */
#pragma once
#include "runners/validation/validation.h"

/* Returns the array of tasks (see runners/validation/validation.h), which is empty when `node` is
 * not set. The heading for their failures is then the text at `display_name` in `node`. */
json_t *gr_graderutils_read_validation(const GrNode *node, GrAssignment *assignment,
                                       GError **error);
