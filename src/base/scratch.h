/* A private temporary folder. It is locked while in use, so a later run can tell one that a killed
 * run left behind. */
#pragma once
#include <glib.h>

typedef struct GrScratch GrScratch;
GrScratch *gr_scratch_new(GError **error);
/* Deletes the folder with all in it. */
void gr_scratch_free(GrScratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GrScratch, gr_scratch_free)

const char *gr_scratch_path(const GrScratch *scratch);

/* Deletes this user's scratch folders that no living process holds. */
void gr_scratch_sweep(void);
