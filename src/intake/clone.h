/* One commit of a repository as files, fetched by the host's `git`. */
#pragma once
#include "base/cancel.h"
#include "base/tree.h"
#include "intake/remote.h"

/* The files as committed, beside a .git that holds no credentials. `notes` gets a sentence
 * (char *) for each thing that is left out or chosen. */
GrTree *gr_clone_read(const GrRemote *remote, GPtrArray *notes, const GrCancel *cancel,
                      GError **error);
