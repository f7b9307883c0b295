/* Files that sandboxes show in place of the system's: a built environment. */
#pragma once
#include "base/tree.h"

/* Where a build finds the made-up files of /etc, and the host's settings. */
#define GR_PATH_GIVEN "/gradus/given"

typedef struct {
    /* Its `root` is a root folder, whose /usr holds only what differs from the host's. */
    char *folder;
    bool is_whole;       /* /usr is all there, and nothing of the host shows */
    bool is_being_built; /* `root` is writable; `folder` also needs an empty `work` */
    GrTree *workspace;   /* NULL, or laid over a workspace that has an alias */
} GrLayer;

/* Globs with braces, NULL-terminated: what sandboxes show of the host's /etc and /var. */
extern const char *const gr_layer_settings[];

/* Makes the folders that a sandbox mounts on or expects, replacing whatever else has their name. */
bool gr_layer_furnish(const GrLayer *layer, GError **error);

/* After a build: hands the files to the ids that sandboxes use, makes them readable by all, and
 * drops set-id bits and the folders of /usr that add nothing. */
bool gr_layer_seal(const GrLayer *layer, GError **error);

/* Adds what makes installers and toolchains find the layer's packages. Takes `variables`. */
GStrv gr_layer_add_variables(const GrLayer *layer, GStrv variables, bool has_network);
