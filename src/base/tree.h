/* A snapshot of files. Names are data in memory and content lies in a spool, so filtering,
 * renaming and overlaying touch no disk, and no student chooses a path on the host. */
#pragma once
#include "base/spool.h"

typedef enum {
    GR_ENTRY_FILE,
    GR_ENTRY_FOLDER,
    GR_ENTRY_LINK, /* its content is its target; only a sandbox ever follows it */
} GrEntryKind;

typedef struct {
    char *path; /* satisfies gr_path_is_plain; need not be UTF-8 */
    GrEntryKind kind;
    bool executable;
    GrSpool *spool; /* NULL for a folder */
    gint64 offset, size;
} GrEntry;

typedef struct GrTree GrTree;
GrTree *gr_tree_new(void);
GrTree *gr_tree_ref(GrTree *tree);
void gr_tree_unref(GrTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GrTree, gr_tree_unref)

/* Every GrEntry, sorted by path, so a folder comes before what it holds. */
GPtrArray *gr_tree_list(const GrTree *tree);
const GrEntry *gr_tree_find(const GrTree *tree, const char *path);

/* Adds a copy of `entry` at `path`, with the folders above it. It replaces whatever stands in its
 * way, except that a folder added to a folder changes nothing. */
void gr_tree_add(GrTree *tree, const char *path, const GrEntry *entry);
/* Appends `content` to `spool` and adds it as a file. */
bool gr_tree_add_bytes(GrTree *tree, const char *path, GrSpool *spool, GBytes *content,
                       GError **error);
/* Adds every entry of `top`, beneath `folder` unless that is NULL. */
void gr_tree_overlay(GrTree *tree, const char *folder, const GrTree *top);
/* Removes `path` and all beneath it. */
void gr_tree_remove(GrTree *tree, const char *path);
GrTree *gr_tree_copy(const GrTree *tree);
/* What lies beneath `folder`, with that prefix taken off. */
GrTree *gr_tree_subtree(const GrTree *tree, const char *folder);
/* What matches one of `globs` (see base/glob.h) or lies beneath a match; or else all the rest. */
GrTree *gr_tree_matching(const GrTree *tree, const char *const *globs, bool wanted);

GBytes *gr_entry_read(const GrEntry *entry, GError **error);
/* SHA-256, in hex, of paths, kinds, execute bits and content. */
char *gr_tree_hash(const GrTree *tree, GError **error);
