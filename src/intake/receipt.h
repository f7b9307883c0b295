/* What a download says about when work came in. */
#pragma once
#include <glib.h>
#include <stdbool.h>

typedef enum {
    GR_RECEIPT_UNKNOWN,
    GR_RECEIPT_MARK,       /* only whether it was late */
    GR_RECEIPT_WALL_CLOCK, /* a time with no zone, held as if it were UTC */
    GR_RECEIPT_INSTANT,
} GrReceiptKind;

typedef struct {
    GrReceiptKind kind;
    GDateTime *time; /* NULL for the first two kinds */
    bool is_marked_late;
} GrReceipt;

/* The instant, or NULL. A wall clock is taken to hang in `zone`. */
GDateTime *gr_receipt_time(const GrReceipt *receipt, GTimeZone *zone);
