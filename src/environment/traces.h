/* What a build did with the teacher's files, told by their times of access. Private to this folder.
 */
#pragma once
#include "base/tree.h"

#include <jansson.h>

typedef struct {
    int folder; /* the workspace, on a tmpfs; borrowed, like the rest */
    const GrTree *before;
    const char *prefix; /* NULL, or the folder of the workspace that the teacher's files are in */
} GrTraces;

GrTraces gr_traces_begin(int folder, const GrTree *before, const char *prefix);
/* Appends those that were read, changed, linked, moved or deleted, as environment/key.h takes them.
 */
void gr_traces_list_used(const GrTraces *traces, json_t *used);
/* The first path that was deleted or closed to other users, or NULL. Neither lasts. */
char *gr_traces_find_hidden(const GrTraces *traces);
/* Writes what is new or different as a folder at `path`. */
bool gr_traces_keep_changes(const GrTraces *traces, const char *path, GError **error);
