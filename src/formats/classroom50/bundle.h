/* The teacher's files for one assignment, and how much of them a sandbox may see. */
#pragma once
#include "model/assignment.h"

typedef struct {
    char *folder; /* with links resolved; NULL when the assignment has no bundle */
    GrTree *files;
} GrBundle;

void gr_bundle_clear(GrBundle *bundle);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GrBundle, gr_bundle_clear)

/* A folder that does not exist is an empty bundle. */
bool gr_bundle_load(GrBundle *bundle, const char *folder, const char *const *foreign_paths,
                    GError **error);

/* The regular file that a test's `input-file` or `expected-file` leads to. NULL when there is none
 * inside the bundle, and then `*problem` says why, in words to follow the name. */
const GrEntry *gr_bundle_find_fixture(const GrBundle *bundle, const char *name,
                                      const char **problem);

/* Removes from `assignment->exposed` the expected files of `specs` (GrTestSpec) that only the judge
 * needs, and warns of those that have to stay. */
bool gr_bundle_hide_answers(const GrBundle *bundle, const GPtrArray *specs,
                            GrAssignment *assignment, GError **error);
