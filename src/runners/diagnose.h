/* Finding the one line of a run's output that says what went wrong. This only chooses words:
 * students control their output, so no verdict may depend on it. */
#pragma once
#include "model/outcome.h"

/* These return a line that may hold any bytes, or NULL. */
char *gr_find_compiler_error(const GrRun *run);
/* An uncaught exception, a panic, a failed assertion or a sanitizer's report. */
char *gr_find_runtime_error(const GrRun *run);
/* A shell's or an interpreter's complaint that it has nothing to run. */
char *gr_find_start_error(const GrRun *run);

bool gr_shows_end_of_input(const GrRun *run);
bool gr_shows_network_use(const GrRun *run);
/* Of an exception that Python or Java did not catch. */
bool gr_shows_stack_trace(const GrRun *run);
