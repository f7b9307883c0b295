/* Writing files of any kind into a root folder, and never outside it. Private to this folder. */
#pragma once
#include "base/cancel.h"

/* `root` is a path without links. Devices are left out, and owners are kept only by root. */

/* With `is_layer`, the archive's whiteouts delete what `root` held before. */
bool gr_unpack_archive(const char *root, const char *path, bool is_layer, const GrCancel *cancel,
                       GError **error);

typedef enum {
    GR_COPY_ALL,
    GR_COPY_PUBLIC, /* what every user may read */
} GrCopy;

/* Copies `from` with all beneath it to `root` followed by `to`. */
bool gr_unpack_copy(const char *root, const char *to, const char *from, GrCopy what,
                    const GrCancel *cancel, GError **error);
