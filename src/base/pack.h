/* From a GrTree to an archive. The same tree always gives the same bytes. */
#pragma once
#include "base/tree.h"

GBytes *gr_pack_zip(const GrTree *tree, GError **error);
/* Whoever unpacks a zip may drop its modes and links; a tar file inside it keeps them. */
GBytes *gr_pack_tar(const GrTree *tree, GError **error);
