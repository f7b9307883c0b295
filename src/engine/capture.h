/* The files that a step leaves for its judge. */
#pragma once
#include "sandbox/sandbox.h"

/* Fills `captures` (path to GrCapture) with the files that the step's checks, `captures` and
 * `capture_globs` name. A glob that matches too much gets one entry, under the glob itself, with
 * that problem. */
bool gr_capture_files(GrSandbox *sandbox, const GrStep *step, GHashTable *captures, GError **error);

/* Deletes the files that the step wants to be new, if it does. */
bool gr_capture_clear(GrSandbox *sandbox, const GrStep *step, GError **error);
