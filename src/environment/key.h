/* What decides whether an environment fits an assignment. Private to this folder. */
#pragma once
#include "model/environment.h"

#include <jansson.h>

/* A hash of all that is known before building: the declarations, the scripts and the base. */
char *gr_key_of_recipe(const GrNeeds *needs, const char *image, GError **error);

/* The key. `used` lists the paths in `needs->files` that the build read, each escaped as for a URI:
 * a file counts by its content, and a folder ("" for the top) by the names in it. */
char *gr_key_of_use(const char *recipe, const GrNeeds *needs, const json_t *used, GError **error);

/* A hash of the host's list of installed packages. */
char *gr_key_of_packages(void);
