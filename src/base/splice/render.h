/* Writes a value as a piece of JSON or YAML, to be set into a larger text. */
#pragma once
#include "base/config.h"

typedef struct {
    GrSyntax syntax;
    bool one_line;
    bool compact;       /* JSON: no space after a comma or a colon */
    bool quote_lines;   /* YAML: text of several lines goes in quotes, not after a | */
    const char *margin; /* before every line but the first */
    const char *step;   /* one level of indentation */
} GrRenderStyle;

/* Lines end in LF, and the last has no line end. */
char *gr_render(json_t *value, const GrRenderStyle *style);

/* How a number or a boolean is spelled. */
char *gr_render_literal(json_t *value);
