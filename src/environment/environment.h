/* Built environments: layers over the system, or over an image, that hold what an assignment
 * declares. They lie in $XDG_DATA_HOME/gradus/environments. */
#pragma once
#include "model/environment.h"

#include <jansson.h>

typedef struct {
    char *key;           /* of the declarations, the base, and the files that installing read */
    char *path;          /* its folder */
    json_t *manifest;    /* private to this folder */
    GPtrArray *warnings; /* char *: for the teacher, once, before grading */
} GrEnvironment;

void gr_environment_free(GrEnvironment *environment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GrEnvironment, gr_environment_free)

/* Sets `*found` to the environment built for `needs`, or to NULL when there is none. `image` is the
 * path given with --image, or NULL. */
bool gr_environment_find(const GrNeeds *needs, const char *image, GrEnvironment **found,
                         GError **error);
