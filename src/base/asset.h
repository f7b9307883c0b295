/* The files of `assets/` and `harness/`, and the supervisor, are compiled into the program, so
 * that it works wherever it is copied. */
#pragma once
#include "base/tree.h"

typedef struct {
    const char *path; /* from the root of the source tree, such as "assets/report.css" */
    const char *data; /* followed by a NUL */
    size_t size;
    bool executable;
} GrAsset;

/* Made by scripts/embed.py; ends with a NULL path. */
extern const GrAsset gr_assets[];

const GrAsset *gr_asset_find(const char *path);
/* The assets beneath `folder`, with that prefix taken off. */
GrTree *gr_asset_tree(const char *folder, GError **error);
