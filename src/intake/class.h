/* The entries at the top of a class, before anyone asks whose they are. Both functions return
 * GrItem in no order, less hidden ones, and add printable sentences (char *) to `warnings`. */
#pragma once
#include "base/cancel.h"
#include "intake/item.h"

#define GR_CLASS_MAX_WRAPPERS 8

GPtrArray *gr_class_list_folder(const char *path, const char *const *skip, GPtrArray *warnings,
                                const GrCancel *cancel, GError **error);

/* Unpacks the archive, once. */
GPtrArray *gr_class_list_archive(const char *path, GPtrArray *warnings, const GrCancel *cancel,
                                 GError **error);

/* Whether `items` are named as an LMS names them. */
bool gr_class_is_download(const GPtrArray *items);
/* The one folder among `items`, if the rest are no more than documents. */
const GrItem *gr_class_find_lone_folder(const GPtrArray *items);

/* Whether an entry of this name is passed over without a word. */
bool gr_class_hides(const char *name);
/* The arguments may hold any bytes. */
void gr_class_warn(GPtrArray *warnings, const char *format, ...) G_GNUC_PRINTF(2, 3);
