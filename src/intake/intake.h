/* From what the user points at to submissions. Listing is cheap and reads no student's file, so a
 * class of any size is loaded one submission at a time. */
#pragma once
#include "base/cancel.h"
#include "model/assignment.h"

/* Where one submission can be loaded from. */
typedef struct GrOrigin GrOrigin;
void gr_origin_free(GrOrigin *origin);

/* Valid UTF-8, and unique within its list. */
const char *gr_origin_name(const GrOrigin *origin);
/* The GrPerson whose work it is; empty unless it comes from an LMS download. */
const GPtrArray *gr_origin_members(const GrOrigin *origin);

/* Both return GrOrigin in a stable order, or NULL with a GR_ERROR_USAGE or GR_ERROR_INPUT. */

/* Each argument is a folder, a file, an archive or a git URL. The order is theirs. */
GPtrArray *gr_intake_list(const char *const *arguments, GError **error);
/* `path` is a folder or an archive with one entry per student, or an LMS download. Entries that are
 * one of `skip` (NULL-terminated paths, such as the assignment and the output folder) are no
 * students. `warnings` gets a sentence (char *) for anything else that is passed over. */
GPtrArray *gr_intake_list_class(const char *path, const char *const *skip, GPtrArray *warnings,
                                const GrCancel *cancel, GError **error);

/* Adds a sentence (char *) for each doubt about when the work of a class came in. */
void gr_intake_warn_of_times(const GPtrArray *origins, const GrAssignment *assignment,
                             GPtrArray *warnings);

/* Any thread may call it. An error concerns this submission alone. */
GrSubmission *gr_origin_load(const GrOrigin *origin, const GrAssignment *assignment,
                             const GrCancel *cancel, GError **error);
