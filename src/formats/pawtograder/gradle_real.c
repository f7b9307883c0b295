#include "base/asset.h"
#include "base/quantity.h"
#include "formats/pawtograder/gradle.h"
#include "formats/pawtograder/script_reports.h"

#define RUN "sh \"$GRADUS_GRADLE/run.sh\" "
#define HARNESS "GRADUS_GRADLE=" GR_PATH_HARNESS "/gradle"
#define FETCH ".gradus-fetch.sh"
#define WORDS(...) g_strdupv((char *[]){__VA_ARGS__, NULL})

enum {
    TOOL_MS = 6 * 60 * 1000,
};

/* Without its Java, the project leaves no solution in the environment, and editing a test keeps the
 * environment valid. */
static bool declare_needs(GrNeeds *needs, const GrTree *project, GError **error)
{
    g_autoptr(GrTree) harness = gr_asset_tree("harness/gradle", error);
    if (!harness)
        return false;
    needs->files = gr_tree_matching(project, (const char *[]){"src/**/*.java", NULL}, false);
    gr_tree_add(needs->files, FETCH, gr_tree_find(harness, "fetch.sh"));
    needs->scripts = WORDS(FETCH);
    return true;
}

static bool open_way(GrOverlay *overlay, GError **error)
{
    const GrGradleBuild *build = overlay->state;
    g_autofree char *absent = g_strdup_printf(
        "GRADUS_GRADLE_ABSENT=%s needs Gradle itself, and no environment with it is built. Run "
        "`gradus env build` on the assignment once, with network, and grade again",
        build->needs_gradle);
    GrPrepare *prepare = gr_assignment_prepare(overlay->assignment, "gradle");
    prepare->files = gr_tree_ref(overlay->repository);
    prepare->environment = WORDS(HARNESS, absent);
    prepare->identify = g_strdup(RUN "identify");
    prepare->fill = g_strdup(RUN "verify");
    overlay->method = "Built with the assignment's own Gradle, offline.";
    return declare_needs(&overlay->assignment->needs, overlay->repository, error);
}

/* The steps of a phase share Gradle's daemon, which ends with the sandbox. */
static GrStep *add_step(const GrStage *stage, const char *name, const char *command, gint64 time_ms)
{
    GrStep *step = gr_step_new(name, command);
    step->runner = GR_RUNNER_BUILD;
    step->environment = WORDS(HARNESS);
    step->limits.time_ms = time_ms;
    step->limits.memory_bytes = 4 * GR_GIB;
    step->limits.processes *= 4;
    g_ptr_array_add(stage->phase->steps, step);
    return step;
}

static GrStep *judge_by(GrStep *step, GrCaseReader read_cases, const char *reports)
{
    step->runner = GR_RUNNER_CASES;
    step->read_cases = read_cases;
    step->capture_globs = WORDS((char *)reports);
    step->trust = GR_TRUST_GUARDED;
    return step;
}

/* As upstream, only the reports count: Checkstyle fails on a file that it cannot parse. */
static GrStep *add_lint(GrOverlay *overlay, const GrStage *stage)
{
    const GrGradleBuild *build = overlay->state;
    if (!build->mentions_checkstyle)
        return NULL;
    return judge_by(
        add_step(stage, "Checkstyle", RUN "--no-daemon --continue gradusLint || true", TOOL_MS),
        gr_script_read_lint, "build/reports/checkstyle/*.xml");
}

static GrStep *add_build(GrOverlay *overlay, const GrStage *stage)
{
    return add_step(stage, "Build", RUN "--quiet clean testClasses", overlay->build_ms);
}

/* Upstream's `build` runs the tests too, and whatever else the teacher made it depend on. */
static GrStep *add_tests(G_GNUC_UNUSED GrOverlay *overlay, const GrStage *stage)
{
    return judge_by(add_step(stage, "Gradle's build", RUN "build", stage->tests_ms),
                    gr_script_read_tests, "build/test-results/test/TEST-*.xml");
}

static GrStep *add_mutants(GrOverlay *overlay, const GrStage *stage)
{
    return judge_by(add_step(stage, "Mutants", RUN "pitest", overlay->mutants_ms),
                    gr_script_read_pit, "build/reports/pitest/mutations.xml");
}

static GrStep *add_coverage(G_GNUC_UNUSED GrOverlay *overlay, const GrStage *stage)
{
    return judge_by(add_step(stage, "Coverage", RUN "jacocoTestReport", TOOL_MS),
                    gr_script_read_jacoco, "build/reports/jacoco/test/jacocoTestReport.csv");
}

const GrPreset gr_gradle_real_way = {
    .open = open_way,
    .add_lint = add_lint,
    .add_build = add_build,
    .add_tests = add_tests,
    .add_mutants = add_mutants,
    .add_coverage = add_coverage,
};
