/* What the overlay grader asks of a `build.preset`. The grader makes the phases and their
 * workspaces, and says which step waits for which; the preset supplies the commands. */
#pragma once
#include "base/config.h"
#include "model/assignment.h"

/* One of the two maps under `build.student_tests`. */
typedef struct {
    bool run_tests, run_mutation, report_mutation_coverage, report_branch_coverage;
} GrStudentTests;

/* An overlay assignment while it is being read. */
typedef struct {
    GrAssignment *assignment; /* a preset may set its prepare stage, needs, tools and warnings */
    const GrNode *build;      /* the `build` map */
    GrTree *repository;       /* the staff's files, less top-level names that start with .git */
    GStrv files, test_files;  /* the globs of `submissionFiles`; never NULL */
    gint64 build_ms, instructor_tests_ms, student_tests_ms, mutants_ms;
    GrStudentTests on_solution, on_own_code;
    bool lint_stops;    /* `linter.policy` is `fail` */
    const char *method; /* NULL, or static: a notice in each result that says how it was built */
    void *state;        /* the preset's own, which its `close` frees */
} GrOverlay;

typedef enum {
    GR_STAGE_LINT,        /* the student's code and tests, which are only read */
    GR_STAGE_STAFF_TESTS, /* the staff's tests on the student's code */
    GR_STAGE_SOLUTION,    /* the student's tests on the staff's solution */
    GR_STAGE_OWN_CODE,    /* the student's tests on the student's code; never scored */
} GrStageKind;

/* A phase of the order of work. Its steps share their files. */
typedef struct {
    GrStageKind kind;
    GrPhase *phase;                 /* the recipe is filled in */
    gint64 tests_ms;                /* the limit on running the tests */
    bool has_mutants, has_coverage; /* which of the later steps will be asked for */
} GrStage;

/* Appends one or more steps to the stage's phase, and returns the one whose outcome counts. The
 * grader makes them wait for the earlier steps that they depend on. */
typedef GrStep *(*GrStepAdder)(GrOverlay *overlay, const GrStage *stage);

typedef struct {
    const char *name;
    /* Reads and checks the preset's own settings and files, before any step is added. */
    bool (*open)(GrOverlay *overlay, GError **error);
    /* NULL, or called last, even when `open` failed. */
    void (*close)(GrOverlay *overlay);

    /* Fails with an annotation for each finding. NULL is returned when there is nothing to run. */
    GrStepAdder add_lint;
    /* NULL, or a step that must pass before the tests run. */
    GrStepAdder add_build;
    /* A case for each test. It passes when none failed; an error or a timeout means that there are
     * no results. */
    GrStepAdder add_tests;
    /* A case for each mutant, with its location. Runs after tests that passed. */
    GrStepAdder add_mutants;
    /* Its feedback is the coverage as text. Runs after tests that passed or failed. */
    GrStepAdder add_coverage;
    const char *coverage_folder; /* where that step leaves its HTML, in the workspace */
} GrPreset;

extern const GrPreset gr_python_script_preset, gr_java_gradle_preset;
