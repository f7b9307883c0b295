#include "runners/postgres.h"

#include <string.h>

enum {
    START_MS = 60000
};

const char *const gr_postgres_environment[] = {
    "GRADUS_POSTGRES=" GR_PATH_HARNESS "/postgres",
    "GRADUS_POSTGRES_CACHE=" GR_PATH_CACHE "/" GR_POSTGRES_STAGE,
    "GRADUS_POSTGRES_RESTART=" GR_PATH_RESTART,
    "PGHOST=" GR_PATH_LINK,
    "PGUSER=student",
    "PGDATABASE=work",
    "DATABASE_URL=postgresql://student@/work",
    NULL,
};

void gr_postgres_prepare(GrAssignment *assignment)
{
    GrPrepare *prepare = gr_assignment_prepare(assignment, GR_POSTGRES_STAGE);
    if (prepare->fill)
        return;
    prepare->identify = g_strdup("sh \"$GRADUS_POSTGRES/server.sh\" identify");
    prepare->fill = g_strdup("sh \"$GRADUS_POSTGRES/server.sh\" fill");
    prepare->environment = g_strdupv((char **)gr_postgres_environment);
}

GrCompanion *gr_postgres_add_command(GrPhase *phase, const char *command, const char *prepared)
{
    if (!phase->companion) {
        phase->companion = gr_companion_new("true");
        phase->companion->environment = g_strdupv((char **)gr_postgres_environment);
        phase->companion->limits.time_ms = START_MS;
    }
    GrCompanion *companion = phase->companion;
    if (!strstr(companion->command, command)) {
        g_autofree char *earlier = companion->command;
        companion->command = g_strconcat(earlier, " && ", command, NULL);
        g_ptr_array_add(companion->prepared, g_strdup(prepared));
    }
    return companion;
}

GrCompanion *gr_postgres_serve(GrAssignment *assignment, GrPhase *phase)
{
    gr_postgres_prepare(assignment);
    GrCompanion *companion = gr_postgres_add_command(phase, GR_POSTGRES_START, GR_POSTGRES_STAGE);
    companion->restarts_on_request = true;
    return companion;
}

void gr_postgres_connect(GrStep *step)
{
    for (const char *const *pair = gr_postgres_environment; *pair; pair++) {
        g_auto(GStrv) halves = g_strsplit(*pair, "=", 2);
        step->environment = g_environ_setenv(step->environment, halves[0], halves[1], true);
    }
}

GrStep *gr_postgres_add_renewal(GrPhase *phase)
{
    GrStep *step = gr_step_new("Empty the database", "python3 -IS \"$GRADUS_POSTGRES/renew.py\"");
    step->is_prerequisite = true;
    step->limits.time_ms = START_MS;
    gr_postgres_connect(step);
    g_ptr_array_add(phase->steps, step);
    return step;
}
