/* `format_tracebacks`: what of a traceback is shown. It changes no score. */
#pragma once
#include <jansson.h>
#include <stdbool.h>

/* Applies `rules`, as gr_graderutils_read_config gives them, in order. The full form of a text is
 * spared by the rules that are for the short form only. */
char *gr_tracebacks_format(const char *text, json_t *rules, bool is_full);

/* The first line of the last exception in `text`, or else its first line. */
char *gr_tracebacks_cause(const char *text);
