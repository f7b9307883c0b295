/* From an archive to a GrTree. Nothing is extracted to disk, so no name in it reaches the host.
 * Names outside ASCII need a UTF-8 LC_CTYPE. */
#pragma once
#include "base/cancel.h"
#include "base/tree.h"

/* Limits on an archive of many people's work. Those on one person's are in base/folder.h. */
#define GR_ARCHIVE_SHARED_MAX_BYTES ((gint64)16 * 1024 * 1024 * 1024)
#define GR_ARCHIVE_SHARED_MAX_ENTRIES 2000000

/* What may be unpacked, and what has been. Archives inside one another share one. */
typedef struct {
    gint64 max_bytes, max_entries;
    gint64 bytes, entries;
    /* The archive holds many people's work: where the rest can still be read, a damaged, encrypted
     * or oversized entry is a remark instead of an error. */
    bool is_shared;
} GrArchiveBudget;

/* The allowance grows with `packed_bytes`, which is what stops a small bomb early. */
GrArchiveBudget gr_archive_budget(gint64 packed_bytes, bool is_shared);

/* Something to say about one entry. */
typedef struct {
    char *path;    /* as far as it leads into the archive; "" when it leads nowhere */
    char *text;    /* a sentence, which may hold any bytes */
    bool is_fault; /* content that belongs in the tree could not be read */
} GrArchiveRemark;

GPtrArray *gr_archive_remarks_new(void);

typedef struct {
    int fd; /* borrowed, and read only at offsets */
    gint64 offset, size;
} GrArchiveFile;

/* The length of an ending such as ".tar.gz" in any letter case, or 0 when `name` has none. */
size_t gr_archive_suffix_length(const char *name);

/* Returns the files and folders; links, devices and entries that escape only add to `remarks`.
 * A bad archive is a GR_ERROR_INPUT whose message is to follow its name and a colon. */
GrTree *gr_archive_read(GrArchiveFile file, GrArchiveBudget *budget, GPtrArray *remarks,
                        const GrCancel *cancel, GError **error);
