/* An unnamed temporary file that holds the content of many files, end to end. Having no name, it
 * leaves nothing behind however the program ends. One thread writes; afterwards any may read. */
#pragma once
#include <glib.h>
#include <stdbool.h>

typedef struct GrSpool GrSpool;
GrSpool *gr_spool_new(GError **error);
GrSpool *gr_spool_ref(GrSpool *spool);
void gr_spool_unref(GrSpool *spool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GrSpool, gr_spool_unref)

/* The offset at which the next byte will be appended. */
gint64 gr_spool_size(const GrSpool *spool);
bool gr_spool_append(GrSpool *spool, const void *data, size_t size, GError **error);
/* The data is followed by a NUL that its size leaves out. */
GBytes *gr_spool_read(const GrSpool *spool, gint64 offset, gint64 size, GError **error);
/* Borrowed, and only for reads that name their offset. */
int gr_spool_fd(const GrSpool *spool);
