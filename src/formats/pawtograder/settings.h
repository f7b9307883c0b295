/* The keys of an overlay config other than its parts. */
#pragma once
#include "formats/pawtograder/preset.h"

/* Fills in the overlay's globs, limits and flags, and the assignment's caps on hints. */
bool gr_overlay_read_settings(GrOverlay *overlay, const GrNode *root, GError **error);

/* The tree of `fallbackFiles`; empty without one. */
GrTree *gr_overlay_read_fallback(const GrOverlay *overlay, const GrNode *root, GError **error);

/* `mutantAdvice`, as a GrStep's `case_hints`. */
json_t *gr_overlay_read_advice(GrAssignment *assignment, const GrNode *root, GError **error);
