/* Where each value of a JSON or YAML text lies. */
#pragma once
#include "base/config.h"

typedef enum {
    GR_SPAN_SCALAR,
    GR_SPAN_ALIAS,
    GR_SPAN_LIST,
    GR_SPAN_MAP,
} GrSpanKind;

typedef struct {
    GrSpanKind kind;
    bool is_block;       /* laid out by indentation; for a scalar, written after | or > */
    size_t start, end;   /* byte offsets; a block ends with its last value */
    char *text;          /* of a string, else NULL */
    GPtrArray *children; /* GrSpan; a map's keys and values alternate */
} GrSpan;

void gr_span_free(GrSpan *span);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GrSpan, gr_span_free)

/* `text` has no byte-order mark, and gr_config_parse accepts it. NULL for an empty document. */
GrSpan *gr_outline_read(const char *text, GrSyntax syntax);

/* Both return NULL for what is not there. `position` is an index into `children`. */
const GrSpan *gr_span_child(const GrSpan *span, size_t position);
const GrSpan *gr_span_last(const GrSpan *span);
/* The position among a map's children of the value of `key`, or past them all. */
size_t gr_span_find(const GrSpan *map, const char *key);
