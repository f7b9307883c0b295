/* Java with the system's JDK and jars. Each function appends a step to a phase, asks for the
 * prepare stages that it needs, and returns the step for the caller to give units, needs or limits.
 * Add to a step's `environment`, never replace it. harness/java holds the commands. */
#pragma once
#include "model/assignment.h"

/* Paths are relative to the workspace. Lists are NULL or NULL-terminated, and what they name need
 * not exist. */
typedef struct {
    const char *name; /* of the step */
    /* A plain folder name; NULL for "build". Two builds in one phase need two names. The classes
     * go in $GRADUS_JAVA_STATE/OUTPUT/main and /test. */
    const char *output;
    /* Folders and .java files. Tests are compiled after the rest, and come before it on the class
     * path. A file that both lists reach is a test. */
    const char *const *sources, *const *test_sources;
    /* NULL, or globs of folders and jars, in place of `sources`, `resources` and `jars`. They are
     * the class path, and a source in such a folder is compiled only if it is needed... */
    const char *const *search;
    const char *const *wanted; /* ...or one of these globs names it; a folder is searched too */
    const char *const *resources, *const *test_resources; /* folders */
    const char *const *jars;    /* beyond JUnit 4, JUnit 5 and Hamcrest; each may be absolute */
    const char *const *options; /* more for javac, such as -Werror */
    int release;                /* 0 for the JDK's own; with an older JDK nothing is graded */
    const char *encoding;       /* NULL for UTF-8 */
    /* Once compiled they are deleted, and errors in them are shown without their lines. */
    bool hides_test_sources;
} GrJavaBuild;

/* A GR_RUNNER_BUILD step. */
GrStep *gr_java_add_build(GrAssignment *assignment, GrPhase *phase, const GrJavaBuild *build);

typedef struct {
    const char *name;
    GrStep *build;                /* from gr_java_add_build in this phase; the step needs it */
    const GrJavaBuild *own_build; /* instead: the step compiles first, within its own limits */
    /* NULL for every test class, or else names such as p.FooTest, p.FooTest#adds or p.* */
    const char *const *classes;
    const char *const *tags, *const *excluded_tags; /* JUnit's tag expressions */
    const char *const *jvm_options;                 /* such as -Dkey=value */
    /* NULL for both, "junit-jupiter" for JUnit 5 alone, or "junit-vintage" for JUnit 4. */
    const char *engine;
    gint64 test_time_ms; /* a test that takes longer fails, and the rest go on; 0 for no limit */
    bool records_coverage;
} GrJunit;

/* A guarded GR_RUNNER_CASES step with a case for each test, under Gradle's name for it. Tests that
 * finished before the step met a limit count, unless the caller clears `report_decides`. */
GrStep *gr_java_add_junit(GrAssignment *assignment, GrPhase *phase, const GrJunit *junit);

/* That step's `read_cases`. */
bool gr_junit_read_cases(const GrStep *step, const GrObservation *observation, GrOutcome *outcome,
                         GError **error);

/* For a format's own `read_cases`: an object for each test, in order of running, with
 *   name (Gradle's), class, method, display, status (of gr_status_names), time_ms, tags (an array),
 *   message, exception (its class), trace, printed, is_assertion, id (JUnit's), legacy (the name in
 *   JUnit's XML), description, and unfinished (true if the step ended before the test did).
 * Only `name` and `status` are certain. When the run cannot be believed the array is empty, and
 * `outcome` says why. NULL means that the submission cannot be graded. */
json_t *gr_junit_read_tests(const GrStep *step, const GrObservation *observation,
                            GrOutcome *outcome, GError **error);

/* The words for how one of those tests ended, or NULL. */
char *gr_junit_describe(const json_t *test);

typedef struct {
    const char *name;
    const char *config;         /* its folder is ${config_loc} */
    const char *const *sources; /* folders and .java files */
} GrCheckstyle;

/* Fails on a finding of any severity; each is an annotation. A file that Checkstyle cannot parse
 * passes with a notice. With a config that it refuses, nothing is graded. */
GrStep *gr_java_add_checkstyle(GrAssignment *assignment, GrPhase *phase,
                               const GrCheckstyle *checkstyle);

/* Reports on the main classes in the last run of `junit`, which `records_coverage`, whether or not
 * its tests passed. The phase's steps cannot be independent. The step passes with branch coverage
 * as the one detail of its feedback, and writes pages to `html_folder` of the workspace unless that
 * is NULL. */
GrStep *gr_java_add_coverage(GrAssignment *assignment, GrPhase *phase, const GrStep *junit,
                             const char *html_folder);

/* For other Java tools. Asks for the stage "java-PART", which compiles harness/java/gradus/PART
 * against the jars in its file `jars`, and for "java-core"; `phase` sees both unless it is NULL.
 * `sh "$GRADUS_JAVA/run.sh" PART CLASS ARGUMENT...` then starts gradus.PART.CLASS. */
void gr_java_use_part(GrAssignment *assignment, GrPhase *phase, const char *part);

/* Appends ` --KEY=VALUE`, quoted for the shell, for each of `values`, which may be NULL. */
void gr_java_add_options(GString *command, const char *key, const char *const *values);

/* NAME=value pairs that the scripts in harness/java need. */
extern const char *const gr_java_environment[];
