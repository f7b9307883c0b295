/* Turns declarative tests into steps, and warns of those that cannot work as the teacher meant. */
#pragma once
#include "formats/classroom50/bundle.h"
#include "formats/classroom50/spec.h"

/* Adds the step and its unit. Fixtures are read now, so that no submission can change them. */
bool gr_classroom50_add_test(GrAssignment *assignment, GrPhase *phase, const GrTestSpec *spec,
                             const GrBundle *bundle, GError **error);
