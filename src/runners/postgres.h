/* A private PostgreSQL server, from the system's package. harness/postgres holds the commands.
 *
 * It listens only on the Unix socket $PGHOST/.s.PGSQL.5432. The role $PGUSER, which is no superuser
 * and needs no password, owns the empty database $PGDATABASE. */
#pragma once
#include "model/assignment.h"

#define GR_POSTGRES_STAGE "postgres"
/* Starts a server and returns once it listens. A prepare stage may run it too, if it `uses`
 * GR_POSTGRES_STAGE, has gr_postgres_environment, and sets PGHOST to a folder of its own. */
#define GR_POSTGRES_START "sh \"$GRADUS_POSTGRES/server.sh\" start"

/* NAME=value: libpq's variables, DATABASE_URL, and what the scripts need. */
extern const char *const gr_postgres_environment[];

/* Asks for the stage that makes the data folder. Without PostgreSQL nothing is graded. */
void gr_postgres_prepare(GrAssignment *assignment);

/* Makes a server the phase's companion, unless it has one already, and returns that. Connecting to
 * GR_PATH_RESTART gives a new server with an empty database. */
GrCompanion *gr_postgres_serve(GrAssignment *assignment, GrPhase *phase);

/* For a server of another kind: has the phase's companion run `command` too, once, and see
 * `prepared`, a path as in gr_phase_show_prepared. */
GrCompanion *gr_postgres_add_command(GrPhase *phase, const char *command, const char *prepared);

/* Adds gr_postgres_environment to a step's. */
void gr_postgres_connect(GrStep *step);

/* Appends a step without a unit, after which the phase's database is empty and idle. */
GrStep *gr_postgres_add_renewal(GrPhase *phase);
