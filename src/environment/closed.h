/* What a build's scripts closed to other users. Private to this folder. */
#pragma once
#include "model/assignment.h"
#include "sandbox/layer.h"

/* Whether the assignment's own script chooses who runs students' code. Anywhere else, that code and
 * the teacher's tools run as one user, who has to be able to read the whole layer. */
bool gr_closed_matters(const GrAssignment *assignment);

/* Like gr_layer_seal, but under root what other users could not read stays so. */
bool gr_closed_seal(const GrLayer *layer, GError **error);
