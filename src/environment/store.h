/* The folder of built environments. Private to this folder.
 *
 *   KEY/manifest.json   KEY/root/ (sandbox/layer.h)   KEY/workspace/   .draft/ while building */
#pragma once
#include "environment/environment.h"

#define GR_MANIFEST_SCHEMA "gradus/environment/v1"

char *gr_store_path(const char *name);

/* Returns a descriptor that holds the right to build, or -1. */
int gr_store_lock(const GrBuildRequest *request, GError **error);
/* Deletes a folder whatever modes a build has left in it. */
void gr_store_discard(const char *path);
/* Gives `draft` its name, in place of any environment that has it. */
bool gr_store_publish(const char *draft, const char *key, GError **error);
