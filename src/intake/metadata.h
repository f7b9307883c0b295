/* What Gradescope's submission_metadata.json says about the one submission in its container. */
#pragma once
#include "intake/intake.h"

/* Sets the two times, which start as NULL; `*due` may stay so. The due date is the latest
 * of the assignment's and each member's own. Unless the work came from a repository, `origin`
 * becomes an upload, to which repairs apply. `earlier_times` gets a GDateTime for each previous
 * submission. */
bool gr_metadata_read(const char *path, GrOrigin *origin, GDateTime **received_at, GDateTime **due,
                      GPtrArray *earlier_times, GError **error);
