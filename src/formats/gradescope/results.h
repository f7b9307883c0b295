/* What the reader and the writer of results.json share. */
#pragma once
#include "formats/gradescope/gradescope.h"

/* The title of the detail that holds results/stdout, which is no part of results.json. */
#define GR_GRADESCOPE_LOG_TITLE "Autograder output"

/* Indexed by GrVisibility and GrTextFormat. */
extern const char *const gr_gradescope_visibilities[];
extern const char *const gr_gradescope_text_formats[];

/* Adds what the script printed, as visible as the results.json in `result` asks. */
void gr_gradescope_add_log(GrResult *result, const GrCapture *log);
