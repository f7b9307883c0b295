/* A teacher's program that judges one output.
 *
 * It runs in a sandbox of its own, in a copy of GrAssignment.checker_files, as
 * `COMMAND INPUT EXPECTED ACTUAL` with the paths of three files. Exit status 0 accepts and 1
 * rejects; what it prints is shown to the student. Any other end, or a Python or Java stack trace,
 * is a fault of the checker: the submission is then not graded, rather than marked wrong. */
#pragma once
#include "runners/runner.h"

/* Sets `*accepted`, and `*message` to what the checker printed. */
bool gr_checker_run(const GrJudgeInput *input, const GrCheck *check, GBytes *actual, bool *accepted,
                    GBytes **message, GError **error);
