/* The `graders` map, checked and put in the order in which its nodes run. */
#pragma once
#include "base/config.h"
#include "formats/pyret/types.h"

typedef struct {
    const char *id;
    const GrNode *place;
    const GrPyretType *type;
    json_t *settings; /* see GrPyretJudge */
    double points;
    GStrv dep_ids;
    /* GrPyretNode: the guards that it depends on, through any others, in the order that they run.
     */
    GPtrArray *guards;
    GrStep *step; /* for the caller to set */
} GrPyretNode;

/* Returns GrPyretNode in rounds: all whose dependencies are done, in the order of the file. They
 * borrow from `root`. */
GPtrArray *gr_pyret_graph_read(const GrNode *root, GError **error);
