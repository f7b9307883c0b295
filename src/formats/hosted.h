/* What the formats share whose commands were written for GitHub's machines. */
#pragma once
#include "model/assignment.h"

/* Sets the step's setup command. A `pip install` or `apt-get` there or in the step's own command
 * would fail every student for want of root or a network. It becomes `true`, its packages are
 * declared, and the phase gains a first step that stops grading unless they are installed. The
 * assignment's `needs.files` must be set by now. */
void gr_hosted_set_setup(GrAssignment *assignment, GrPhase *phase, GrStep *step, const char *setup);

/* Puts a step that is judged only by an exit status of 0 under the pytest runner's guard, if its
 * command starts pytest. */
void gr_hosted_guard_pytest(GrAssignment *assignment, GrStep *step);

/* Makes a machine without pytest stop grading. */
void gr_hosted_require_pytest(GrAssignment *assignment);

/* Whether `text` holds `name` other than as a part of a longer file name. */
bool gr_hosted_mentions(const char *text, const char *name);

/* Snapshots a teacher's folder without .git and `foreign_paths`. A link that stays inside it is
 * read as what it leads to. Errors are the assignment's. */
GrTree *gr_hosted_read_folder(const char *path, const char *const *foreign_paths, GError **error);
