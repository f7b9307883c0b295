/* The records that harness/python/gradus_pytest sends over the private channel. */
#pragma once
#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

/* A case that did not pass, or a file that could not be collected. */
typedef struct {
    char *name, *outcome, *message;
} GrPytestProblem;

/* Something that bears on how far the count can be trusted. */
typedef struct {
    char *kind, *subject;
} GrPytestRemark;

/* One run of pytest. */
typedef struct {
    bool is_counted;                   /* it was given GR_PYTEST_FLAGS */
    bool is_complete;                  /* it reached its normal end... */
    int exit_status;                   /* ...and meant to exit with this */
    bool left_normally;                /* its process then did not cut its own exit short */
    char *stopped_by;                  /* NULL, or what ended it early, if it could still say */
    char *last_case;                   /* NULL, or the last case to start */
    GHashTable *started;               /* the names of its cases */
    GHashTable *failed;                /* those of them that did not pass */
    GPtrArray *failures, *load_errors; /* GrPytestProblem, in the order they happened */
    GPtrArray *remarks;                /* GrPytestRemark */
    json_t *details;                   /* by id, in order: what details.py said of each case */
} GrPytestSession;

typedef struct {
    GPtrArray *sessions; /* GrPytestSession, in the order they started */
    /* NULL, or static words for what shows that the records are not the plugin's alone. */
    const char *tampering;
} GrPytestLog;

/* `records` may hold any bytes, or be NULL. */
GrPytestLog gr_pytest_log_parse(GBytes *records);
void gr_pytest_log_clear(GrPytestLog *log);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GrPytestLog, gr_pytest_log_clear)
