/* A submitted query against the solution's, on PostgreSQL.
 *
 * A prepare stage loads the databases and runs the solution. The phase's companion has the
 * databases and runs the submitted text; the step only hands that over. Just the judge has the
 * expected table.
 */
#pragma once
#include "model/assignment.h"

/* One of the teacher's files. */
typedef struct {
    const char *name; /* for messages */
    const GrEntry *entry;
} GrSqlFile;

typedef struct {
    const char *name;         /* of the step */
    const char *schema;       /* NULL for "public"; it is made first, and is the search path */
    const GrSqlFile *sources; /* psql runs them in order to make the database */
    size_t source_count;
    GrSqlFile solution;

    /* The submitted file. Like the solution, it creates a table named as it is, less its extension.
     */
    const char *file;
    bool
        may_select; /* if either has statements that return rows, the last are its result instead */
    bool is_ordered;
    const char *order_by;   /* NULL, or the clause by which the solution's table is read */
    const char *order_file; /* NULL, or a second submitted file, which selects the result */
} GrSqlTest;

/* Appends a sealed GR_RUNNER_CASES step that passes or fails as a whole. Add to its `environment`,
 * never replace it. A fault in the teacher's SQL refuses the assignment when grading starts. */
GrStep *gr_sql_add_step(GrAssignment *assignment, GrPhase *phase, const GrSqlTest *test,
                        GError **error);

/* That step's `read_cases`, which also says whether there was a result to compare. */
bool gr_sql_judge(const GrStep *step, const GrObservation *observation, GrOutcome *outcome,
                  bool *has_result, GError **error);
