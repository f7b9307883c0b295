/* What MarkUs's pytest markers mean. A test is an object as in runners/python.h. */
#pragma once
#include "formats/markus/tester.h"

extern const char *const gr_markus_markers[];

/* Adds the test, which is worth `points` unless its markers say otherwise. */
void gr_markus_add_marked_test(GrOutcome *outcome, const char *name, const json_t *test,
                               double points);
/* Sets the group's tags, annotations, extra marks and overall comment. */
void gr_markus_set_marked_fields(GrOutcome *outcome, const json_t *tests);
