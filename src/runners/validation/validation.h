/* Checks on submitted files that must hold before any test runs.
 *
 * A task is a JSON object, as the harness reads it too. Every task has
 *   kind, title, description (optional), stops (whether its failure ends validation), and either
 *   file, a path in the working directory, or
 *   patterns, whose last parts may hold wildcards, and given, the paths that are not the student's.
 * A task with `broken`, a text, fails with it. The rest depends on the kind, where a MAP takes what
 * to look for to its message:
 *   syntax, html
 *   import        attrs (MAP of dotted names)
 *   forbid_nodes  names, dumps, dump_patterns, calls, imports (MAPs), recursion (a message),
 *                 allowed_imports, functions (lists), inherits_lines; each is optional
 *   only_nodes    names, dumps, dump_patterns, functions, inherits_lines
 *   forbid_text, only_text    strings (MAP of Python's regular expressions), ignores_case
 *   labview, xlsm, image      judged by their first bytes
 *   c_uses        calls, headers (MAPs), compiler (a command with its flags); only as a step
 *
 * Tasks run in one of two ways. Each may be a step of its own. Or a harness, whose tests are to
 * share an interpreter with the imports, hands the list to harness/python/gradus_validation and
 * passes on the records. */
#pragma once
#include "base/config.h"
#include "model/assignment.h"

typedef struct {
    char *file;
    int line;             /* from 1; less when it is about no line */
    char *text, *message; /* printable; `text` is the line's, and may be empty */
} GrFinding;

typedef struct {
    const char *title, *description; /* the task's; `description` may be NULL */
    GPtrArray *findings;             /* GrFinding: the first of them, when there are many */
    guint omitted;
    char *problem; /* NULL, or printable: why the check could not be made, such as a traceback */
} GrTaskFailure;

/* Returns a GrTaskFailure for each task that failed, up to the first that stops; none means that
 * the tests count. `records` is an array of what came over the channel, in order, in which all but
 * a task's first "validation" event is passed over. A task has failed if it has none, or one whose
 * `cause` and `output` say that its process died. Returns NULL with a GR_ERROR_TOOLCHAIN when a
 * library is missing. */
GPtrArray *gr_validation_judge(const json_t *tasks, const json_t *records, GError **error);

/* The findings and the problem as plain text, without title or description. */
char *gr_task_failure_text(const GrTaskFailure *failure);
void gr_task_failure_annotate(const GrTaskFailure *failure, GPtrArray *annotations);

/* Returns a step without a unit that runs `task`, which has `patterns`. `environment` may be NULL.
 */
GrStep *gr_validation_step_new(json_t *task, GStrv environment);
/* Returns why a text task's `strings` cannot be used, or NULL. */
char *gr_validation_check_strings(const json_t *task);
