/* One file or folder that is, or is part of, a submission: on disk or in a class's archive. */
#pragma once
#include "base/tree.h"

typedef struct {
    char *name; /* its base name, in any bytes; a file is read under this name */
    bool is_folder;
    bool keeps_folder; /* its content lies beneath `name` in the submission, not at the top */
    char *fault;       /* NULL, or why it cannot be read */
    GPtrArray *notes;  /* char *: sentences for its owner's notices */

    char *path; /* on disk, or NULL */

    GrTree *archive;      /* otherwise the class's archive, which owns `entries` */
    GPtrArray *entries;   /* GrEntry: the file itself, or all beneath the folder */
    size_t prefix_length; /* what to take off the paths beneath a folder */
} GrItem;

/* Items are counted references, as a class's listing and its origins share them. */
GrItem *gr_item_new(const char *name, bool is_folder);
GrItem *gr_item_ref(GrItem *item);
void gr_item_unref(GrItem *item);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GrItem, gr_item_unref)
GPtrArray *gr_items_new(void);

bool gr_item_is_archive(const GrItem *item);

/* What a folder holds, or a tree of the one file. `notes` gets a sentence (char *) for each thing
 * that is left out. */
GrTree *gr_item_read(const GrItem *item, GPtrArray *notes, GError **error);
