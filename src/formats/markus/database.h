/* DATABASE_URL, for the groups of today's settings. */
#pragma once
#include "formats/markus/tester.h"

/* Before the group's steps are added. If any of the teacher's files speaks of the database, it sees
 * to it that they find an empty one, and returns true. */
bool gr_markus_open_database(const GrMarkusGroup *group);

/* Then for each of those steps. */
void gr_markus_connect(GrStep *step);
