/* XQuery on Saxon. One JVM runs the queries, and their output is judged outside the sandbox. */
#pragma once
#include "model/assignment.h"
#include "runners/xml_compare.h"

typedef struct {
    const char *name;
    const char *query;           /* its path in the workspace, and in the solution */
    const char *const *datasets; /* paths in `data`, bound to $dataset0, $dataset1 and so on */
    const char *dtd;             /* NULL, or a path in `data` */
    const char *root;            /* NULL, or the name that the root element must have */
} GrXqueryTest;

typedef struct {
    const char *name; /* of the step */
    const GrXqueryTest *tests;
    size_t count;
    const GrTree *solution; /* never enters a student's sandbox */
    const GrTree *data;     /* queries can read all of it */
    gint64 test_time_ms;    /* a query that takes longer fails, and the rest go on */
} GrXquery;

/* Appends a sealed GR_RUNNER_CASES step with a case for each test, in order. A missing file or a
 * broken DTD of the teacher's is a GR_ERROR_CONFIG. */
GrStep *gr_xquery_add_step(GrAssignment *assignment, GrPhase *phase, const GrXquery *xquery,
                           GError **error);

/* That step's `read_cases`. It also appends each case's GrXmlLevel to `levels`, unless NULL. */
bool gr_xquery_judge(const GrStep *step, const GrObservation *observation, GrOutcome *outcome,
                     GArray *levels, GError **error);
