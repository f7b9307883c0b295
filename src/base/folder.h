/* Between a GrTree and a folder on disk. */
#pragma once
#include "base/tree.h"

/* Limits on one submission, or one assignment. */
#define GR_TREE_MAX_BYTES ((gint64)512 * 1024 * 1024)
#define GR_TREE_MAX_ENTRIES 50000
#define GR_TREE_MAX_DEPTH 64

/* How the sentence in `left_out` describes such a file. */
#define GR_FOLDER_HARD_LINK                                                                        \
    "a hard link to a file outside the submission (`cp -r` makes plain copies)"

typedef struct {
    /* NULL, or paths on disk (NULL-terminated) to leave out wherever they are met. */
    const char *const *skip;
    /* For a teacher's own files: a link that leads to somewhere inside the folder, or to any
     * regular file when `follow_outside` is set too, is read as what it leads to. */
    bool follow_links, follow_outside;
    /* For a student's files: a file that also has a name outside the folder is left out. */
    bool distrust_hard_links;
    /* NULL, or gets a sentence (char *) for each FIFO, device, socket or hard link left out. */
    GPtrArray *left_out;
} GrFolderOptions;

/* Snapshots the folder at `path`; a regular file there gives a tree of that one file. An unreadable
 * entry, or a folder past the limits above, is a GR_ERROR_INPUT. `options` may be NULL. */
GrTree *gr_folder_read(const char *path, const GrFolderOptions *options, GError **error);
/* Likewise for an open folder, which is only borrowed. */
GrTree *gr_folder_read_fd(int fd, const GrFolderOptions *options, GError **error);

/* Writes `tree` as a new folder, which appears whole or not at all. `path` must not exist. */
bool gr_folder_write(const char *path, const GrTree *tree, GError **error);

/* Deletes a folder that gradus made, with all in it, following no link. */
void gr_folder_remove(const char *path);
