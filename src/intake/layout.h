/* How the entries of a class belong to students. A new way is a file, a line here and a row of the
 * table in class.c. */
#pragma once
#include "intake/origin.h"

typedef struct {
    /* `items` are the class's GrItem in natural order, less hidden ones. NULL accepts any. */
    bool (*recognises)(const GPtrArray *items);
    /* Adds a GrOrigin for each student, and a sentence (char *) for each item that is no one's. */
    bool (*group)(const GPtrArray *items, GPtrArray *origins, GPtrArray *warnings, GError **error);
} GrLayout;

extern const GrLayout gr_layout_blackboard;
extern const GrLayout gr_layout_brightspace;
extern const GrLayout gr_layout_canvas;
extern const GrLayout gr_layout_gradescope;
extern const GrLayout gr_layout_moodle;
/* One entry per student. */
extern const GrLayout gr_layout_plain;
