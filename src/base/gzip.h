/* The check of a gzip file's checksums, which libarchive leaves out. For base/archive.c. */
#pragma once
#include "base/archive.h"

/* A file that is damaged, cut short or unpacks past `max_bytes` is a GR_ERROR_INPUT. */
bool gr_gzip_verify(GrArchiveFile file, gint64 max_bytes, const GrCancel *cancel, GError **error);
