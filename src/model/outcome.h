/* What happened when a step ran (GrObservation), and what that means (GrOutcome). */
#pragma once
#include "model/result.h"

typedef enum {
    GR_END_EXITED,    /* `code` is the exit status */
    GR_END_SIGNALLED, /* the command's shell was itself killed; `code` is the signal */
    /* The rest are limits, at which every process was ended. */
    GR_END_TIME,
    GR_END_CPU,
    GR_END_MEMORY,
    GR_END_PROCESSES,
    GR_END_DISK,
    GR_END_FILES,
    GR_END_OUTPUT,
    GR_END_WAITING, /* blocked on an input that is held open, so it would never finish */
} GrEnd;

/* One command's run. */
typedef struct {
    GrEnd end;
    int code;
    GBytes *out, *err; /* after GR_END_OUTPUT, only a head and a tail */
    GBytes *report;    /* what was written to the private channel */
    gint64 time_ms, cpu_ms;
    bool lingered; /* the command had exited, but a child of it kept its output open */
    bool starved;  /* it met GR_END_TIME only because others had the CPU */
} GrRun;

/* A file that a step was to leave in the workspace. */
typedef struct {
    GBytes *content; /* NULL when it cannot be read */
    char *problem;   /* then why, to follow its name: "was not created" */
} GrCapture;

typedef struct {
    GrRun *setup;         /* NULL when the step has none */
    GrRun *run;           /* NULL when the setup failed */
    GHashTable *captures; /* path to GrCapture */
    /* `run` met a limit, and a second run showed it asking for more input than the step gives. */
    bool wanted_input;
} GrObservation;

typedef struct {
    GrStatus status;
    double passed, total; /* cases, for rules that give partial credit; total is 0 with no count */
    GrFeedback feedback;
    GPtrArray *notices; /* GrNotice */
    gint64 time_ms;
    /* From a script that scores by itself: rows, totals, extra data, and `error` if it broke. */
    GrResult *reported;
} GrOutcome;

void gr_run_free(GrRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GrRun, gr_run_free)
/* Whether it exited by itself with status 0. */
bool gr_run_succeeded(const GrRun *run);
bool gr_run_met_limit(const GrRun *run);

void gr_capture_free(GrCapture *capture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GrCapture, gr_capture_free)

GrObservation *gr_observation_new(void);
void gr_observation_free(GrObservation *observation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GrObservation, gr_observation_free)

GrOutcome *gr_outcome_new(GrStatus status);
void gr_outcome_free(GrOutcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GrOutcome, gr_outcome_free)
