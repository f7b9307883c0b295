/* Java methods that use a PostgreSQL database. The class under test extends the teacher's
 * JDBCSubmission, which has the field `connection`, `connectDB(url, user, password)` and
 * `disconnectDB()`. Return values and tables are compared with the solution's outside the sandbox.
 */
#pragma once
#include "model/assignment.h"

typedef struct {
    const char *name;
    /* Class.method. The methods CONNECTION and DISCONNECTION stand for checks of just that. */
    const char *call;
    const char *dataset;       /* NULL, or a path in `data` */
    const char *const *tables; /* NULL, or those that must then equal the solution's */
    bool is_ordered;           /* the order of a returned list counts */
} GrJdbcTest;

/* The file of the class that it calls, in a submission and in the solution. */
char *gr_jdbc_source(const GrJdbcTest *test);

typedef struct {
    const char *name; /* of the step */
    const GrJdbcTest *tests;
    size_t count;
    const GrTree *solution; /* .java files that never enter a student's sandbox */
    const GrTree *given;    /* .java files whose classes do, such as JDBCSubmission.java */
    /* NULL when no method takes arguments, or a given class with
     * `static Object[] getInputs(String className, String method, String dataset)`. */
    const char *inputs;
    const GrTree *data;
    const char *schema;      /* a path in `data`: it runs before each dataset */
    const char *schema_name; /* NULL for a name of gradus's own */
    gint64 test_time_ms;     /* a call that takes longer fails, and the rest go on */
} GrJdbc;

/* Appends a guarded GR_RUNNER_CASES step with a case for each test, in order, or with none when the
 * submission does not build. A missing file or a wrong name of the teacher's is a GR_ERROR_CONFIG.
 */
GrStep *gr_jdbc_add_step(GrAssignment *assignment, GrPhase *phase, const GrJdbc *jdbc,
                         GError **error);

/* That step's `read_cases`. Unless `matches` is NULL it also appends, for each case, null if the
 * call went wrong, and else an array of the names of the tables that are right. */
bool gr_jdbc_judge(const GrStep *step, const GrObservation *observation, GrOutcome *outcome,
                   json_t *matches, GError **error);
