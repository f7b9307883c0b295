#include "formats/github/github.h"

#include "base/config.h"
#include "base/text.h"
#include "formats/github/watch.h"
#include "formats/hosted.h"
#include "runners/compare.h"

#include <math.h>

#define CONFIG_PATH ".github/classroom/autograding.json"
#define MAX_MINUTES 360 /* after which GitHub ended the whole job */
#define MAX_POINTS 1e6
#define MS_PER_MINUTE 60000

static const char *const environment[] = {
    "FORCE_COLOR=true",
    "DOTNET_CLI_HOME=/tmp",
    "DOTNET_NOLOGO=true",
    NULL,
};

typedef struct {
    const char *name, *setup, *run, *input, *output, *comparison;
    double minutes, points;
} Test;

static bool read_test(const GrNode *node, Test *test, GError **error)
{
    const GrNode *name = gr_node_get(node, "name");
    if (!gr_node_require(node, error) || !gr_node_check_map(node, NULL, error) ||
        !gr_node_require(name, error) || !gr_node_text(name, &test->name, error))
        return false;
    gr_node_label(node, "test '%s'", test->name);

    const GrNode *run = gr_node_get(node, "run");
    if (!gr_node_require(run, error) || !gr_node_text(run, &test->run, error))
        return false;
    if (!*test->run)
        return gr_node_fail(run, error, "the command is empty");
    return gr_node_text(gr_node_get(node, "setup"), &test->setup, error) &&
           gr_node_text(gr_node_get(node, "input"), &test->input, error) &&
           gr_node_text(gr_node_get(node, "output"), &test->output, error) &&
           gr_node_text(gr_node_get(node, "comparison"), &test->comparison, error) &&
           gr_node_number(gr_node_get(node, "timeout"), 0, MAX_MINUTES, &test->minutes, error) &&
           gr_node_number(gr_node_get(node, "points"), 0, MAX_POINTS, &test->points, error);
}

static void add_check(GrAssignment *assignment, GrStep *step, const Test *test)
{
    const GrTextRules rules = GR_TEXT_REPAIR | GR_TEXT_FOLD_CRLF | GR_TEXT_TRIM_JAVASCRIPT;
    GrCheck *check = gr_step_add_check(step, GR_SOURCE_STDOUT);
    check->expected = gr_bytes_from_text(test->output);
    check->actual_rules = rules;
    if (g_str_equal(test->comparison, "regex")) {
        check->comparison = g_strdup("javascript-regex");
        g_autoptr(GError) problem = NULL;
        if (!gr_check_validate(check, &problem)) {
            step->broken = g_strdup(problem->message);
            gr_assignment_warn(assignment, "test '%s' can never pass: %s", step->name,
                               step->broken);
        }
        return;
    }
    bool is_exact = g_str_equal(test->comparison, "exact");
    check->comparison = g_strdup(is_exact ? "exact" : "contains");
    check->expected_rules = rules;
    if (!is_exact && !g_str_equal(test->comparison, "included"))
        gr_assignment_warn(assignment,
                           "test '%s': the comparison '%s' counts as 'included' (the others are "
                           "'exact' and 'regex')",
                           step->name, test->comparison);
}

static void add_test(GrAssignment *assignment, GrPhase *phase, const Test *test)
{
    GrStep *step = gr_step_new(test->name, test->run);
    g_ptr_array_add(phase->steps, step);
    gr_hosted_set_setup(assignment, phase, step, test->setup);
    step->environment = g_strdupv((GStrv)environment);
    step->limits.time_ms = (gint64)ceil((test->minutes > 0 ? test->minutes : 1) * MS_PER_MINUTE);
    step->time_is_shared = true;
    step->shows_command = true;
    step->input_is_held = !*test->input;
    if (*test->input)
        step->input = gr_bytes_from_text(test->input);
    if (*test->input || *test->output)
        add_check(assignment, step, test);
    gr_hosted_guard_pytest(assignment, step);
    gr_assignment_add_unit(assignment, step, test->points);
}

static bool add_tests(GrAssignment *assignment, GrPhase *phase, const GrNode *root, GError **error)
{
    const GrNode *tests = gr_node_get(root, "tests");
    if (!gr_node_check_map(root, NULL, error) || !gr_node_require(tests, error) ||
        !gr_node_check_list(tests, error))
        return false;
    if (gr_node_length(tests) == 0)
        return gr_node_fail(tests, error, "there are no tests");
    for (size_t i = 0; i < gr_node_length(tests); i++) {
        Test test = {.input = "", .output = "", .comparison = "included"};
        if (!read_test(gr_node_at(tests, i), &test, error))
            return false;
        add_test(assignment, phase, &test);
    }
    return true;
}

static char *find_config(const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return g_strdup(path);
    g_autofree char *in_template = g_build_filename(path, CONFIG_PATH, NULL);
    g_autofree char *loose = g_build_filename(path, "autograding.json", NULL);
    bool is_loose =
        !g_file_test(in_template, G_FILE_TEST_EXISTS) && g_file_test(loose, G_FILE_TEST_EXISTS);
    return g_strdup(is_loose ? loose : in_template);
}

static bool recognises(const char *path)
{
    g_autofree char *config = find_config(path);
    return g_str_has_suffix(config, "autograding.json") && g_file_test(config, G_FILE_TEST_EXISTS);
}

/* The template's folder, or NULL for a file that was taken out of it. */
static char *find_template(const char *config_path)
{
    g_autofree char *absolute = g_canonicalize_filename(config_path, NULL);
    return g_str_has_suffix(absolute, "/" CONFIG_PATH)
               ? g_canonicalize_filename("../../..", absolute)
               : NULL;
}

static char *name_assignment(const char *config_path, const char *template)
{
    g_autofree char *absolute = g_canonicalize_filename(config_path, NULL);
    g_autofree char *folder = template ? g_strdup(template) : g_path_get_dirname(absolute);
    return g_filename_display_basename(folder);
}

static GrAssignment *read_assignment(const GrReadRequest *request, GError **error)
{
    g_autofree char *config_path = find_config(request->path);
    g_autoptr(GrConfig) config = gr_config_load(config_path, GR_SYNTAX_JSON, error);
    if (!config)
        return NULL;

    g_autofree char *template = find_template(config_path);
    g_autofree char *name = name_assignment(config_path, template);
    g_autoptr(GrAssignment) assignment = gr_assignment_new(name, gr_github_format.name);
    assignment->allows_unknown_programs = true;
    GrPhase *phase = gr_assignment_add_phase(assignment);
    /* The student's copy holds the expected output. */
    phase->recipe.remove = g_strsplit(CONFIG_PATH, " ", -1);

    g_autoptr(GrTree) files =
        gr_hosted_read_folder(template ? template : config_path, request->foreign_paths, error);
    if (!files)
        return NULL;
    assignment->needs.files = gr_tree_ref(files);
    if (!add_tests(assignment, phase, gr_config_root(config), error))
        return NULL;
    if (template)
        phase->recipe.watch = gr_github_watched_files(files, phase);
    g_autofree char *folder = template ? g_strdup(template) : g_path_get_dirname(config_path);
    g_autofree char *file = template ? NULL : g_path_get_basename(config_path);
    gr_assignment_set_sources(assignment, folder, files, file);
    assignment->hash = gr_tree_hash(files, error);
    return assignment->hash ? g_steal_pointer(&assignment) : NULL;
}

const GrFormat gr_github_format = {
    .name = "github-classroom",
    .looks_for = CONFIG_PATH,
    .recognises = recognises,
    .read = read_assignment,
};
