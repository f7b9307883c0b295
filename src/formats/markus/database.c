#include "formats/markus/database.h"

#include "formats/markus/forms.h"
#include "runners/postgres.h"

/* Upstream it is a setting of the server, so the assignment says nothing else about it. */
static bool mentions_database(const GrTree *files)
{
    return gr_markus_mentions(files, "DATABASE_URL") || gr_markus_mentions(files, "AUTOTESTENV");
}

bool gr_markus_open_database(const GrMarkusGroup *group)
{
    if (group->is_2018 || !group->settings)
        return false;
    if (group->phase->companion)
        gr_postgres_add_renewal(group->phase)->is_aside = true;
    else if (mentions_database(group->files))
        gr_postgres_serve(group->assignment, group->phase);
    return group->phase->companion;
}

void gr_markus_connect(GrStep *step)
{
    gr_postgres_connect(step);
    step->environment = g_environ_setenv(step->environment, "AUTOTESTENV", "true", true);
}
