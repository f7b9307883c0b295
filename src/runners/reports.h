/* Readers of the report files that test frameworks, linters, mutation tools and coverage tools
 * write. No I/O and no state. Each appends to what it is given, and on failure appends nothing and
 * sets a GR_ERROR_INPUT that can follow the file's name and a colon. Reports are UTF-8; control
 * characters and invalid bytes in them do no harm. XML with a DOCTYPE is refused. */
#pragma once
#include "model/outcome.h"

#define GR_REPORT_MAX_BYTES ((size_t)16 << 20)

/* What comes before the dot and a testcase's own name. Each stands in when the other is absent. */
typedef enum {
    GR_JUNIT_BY_SUITE, /* the name of the nearest testsuite */
    GR_JUNIT_BY_CLASS, /* its classname */
} GrJunitNaming;

/* Adds a case for each testcase: failed with a failure or an error child, even an empty one, else
 * skipped with a skipped child, else passed. Call gr_outcome_count_cases after the last report. */
bool gr_junit_xml_read(GBytes *report, GrJunitNaming naming, GrOutcome *outcome, GError **error);

/* What a TAP stream shows of tests that it does not report. */
typedef struct {
    guint64 unreported; /* by its plans */
    bool lacks_plan;
    char *bail_out; /* NULL, or that line, which the caller frees */
} GrTapGaps;

/* TAP 12 to 14. Adds a case for each test, skipped if it is a SKIP or a TODO. Subtests are named
 * "parent > child" and stand for their parent, unless it alone fails. Other lines are passed over.
 */
bool gr_tap_read(GBytes *report, GrOutcome *outcome, GrTapGaps *gaps, GError **error);

/* Adds a GrAnnotation for each finding of any severity. Paths lose the workspace's prefix. */
bool gr_checkstyle_xml_read(GBytes *report, GPtrArray *annotations, GError **error);

/* Both add mutants, which pass when detected. PIT's count as detected only when KILLED. */
bool gr_pit_xml_read(GBytes *report, GrOutcome *outcome, GError **error);
/* One object with `name`, `location` and `status`; `prompt` becomes the hint. */
bool gr_mutant_json_read(GBytes *report, GrOutcome *outcome, GError **error);

/* Returns branch coverage as printable lines: the total, then each class that has branches. */
char *gr_jacoco_csv_summarise(GBytes *report, GError **error);
