/* What a layer holds before anything is installed. Private to this folder. */
#pragma once
#include "base/cancel.h"

/* Copies into `root` what package tools need of the host's /etc and /var. Without root, an overlay
 * can change only what is its own, so `root` then also gets the folders of /usr, and copies of the
 * files that `replaced` lists, one a line. */
bool gr_seed_system(const char *root, const char *replaced, const GrCancel *cancel, GError **error);

/* Fills `root` from a root file system or an image's archive. `scratch` is an empty folder. */
bool gr_seed_image(const char *root, const char *image, const char *scratch, const GrCancel *cancel,
                   GError **error);
