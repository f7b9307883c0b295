/* The entries of `tests`: a step and a unit for each test, or for each of its cases. */
#include "base/list.h"
#include "base/text.h"
#include "formats/native/reader.h"
#include "formats/native/settings.h"

#include <string.h>

#define MAX_REPEATS 10000

/* `defaults` takes all but the first. */
static const char *const test_keys[] = {
    "name",     "run",     "args",        "setup",   "env",        "input",    "input_file",
    "files",    "expect",  "expect_file", "compare", "tolerance",  "strict",   "ignore_case",
    "checker",  "stderr",  "creates",     "exit",    "points",     "needs",    "hint",
    "show",     "limits",  "cases",       "pytest",  "visibility", "scoring",  "repeat",
    "parallel", "go_test", "match",       "folder",  "race",       "part",     "good",
    "faulty",   "as",      "breakpoints", "junit",   "unittest",   "xquery",   "jdbc",
    "sql",      "report",  "report_file", "count",   "tasty",      "rackunit", NULL,
};

static void test_free(void *data)
{
    GrNativeTest *test = data;
    g_free(test->name);
    g_ptr_array_unref(test->steps);
    g_free(test);
}

void gr_native_append_word(char **command, const char *word)
{
    g_autofree char *quoted = gr_text_shell_word(word);
    g_autofree char *before = *command;
    *command = g_strconcat(g_strchomp(before), " ", quoted, NULL);
}

static bool read_args(const GrNode *node, GrStep *step, GError **error)
{
    g_auto(GStrv) args = NULL;
    if (!gr_node_check_list(node, error) || !gr_node_texts(node, &args, error))
        return false;
    for (char **arg = args; arg && *arg; arg++)
        gr_native_append_word(&step->command, *arg);
    return true;
}

/* `limits` and `env` merge key by key, from the assignment through `defaults` to the test. */
static bool merge_settings(const GrNode *level, GrStep *step, GError **error)
{
    return gr_native_read_limits(gr_node_get(level, "limits"), &step->limits, error) &&
           gr_native_read_env(gr_node_get(level, "env"), &step->environment, error);
}

static bool read_repeats(const GrFields *fields, GrStep *step, GError **error)
{
    const GrNode *parallel = gr_fields_get(fields, "parallel");
    gint64 repeats = 1;
    gint64 at_once = 1;
    if (!gr_node_integer(gr_fields_get(fields, "repeat"), 1, MAX_REPEATS, &repeats, error) ||
        !gr_node_integer(parallel, 1, GR_MAX_AT_ONCE, &at_once, error))
        return false;
    if (gr_fields_owns(fields, "parallel") && !gr_fields_has(fields, "repeat"))
        return gr_node_fail(parallel, error, "works only with 'repeat'");
    step->repeats = (guint)repeats;
    step->at_once = (guint)MIN(at_once, repeats);
    return true;
}

bool gr_native_set_up_step(const GrNativeReader *reader, const GrNativeTest *test, GrStep *step,
                           GrTree *files, GError **error)
{
    static const char *const disclosures[] = {"all", "actual", "cause", NULL};
    const GrFields *fields = &test->fields;
    const char *setup = NULL;
    int disclosure = GR_DISCLOSE_ALL;
    if (!gr_fields_words(gr_fields_get(fields, "setup"), &setup, error) ||
        !gr_node_choice(gr_fields_get(fields, "show"), disclosures, &disclosure, error))
        return false;

    step->setup = g_strdup(setup);
    step->files = files ? gr_tree_ref(files) : NULL;
    step->limits = reader->limits;
    step->environment = g_strdupv(reader->environment);
    step->disclosure = disclosure;
    return merge_settings(fields->defaults, step, error) &&
           merge_settings(fields->own, step, error) && read_repeats(fields, step, error);
}

/* Returns the test's new step, with all that its cases have in common. */
static GrStep *add_step(GrNativeReader *reader, GrNativeTest *test, const char *name, GrTree *files,
                        GError **error)
{
    const GrFields *fields = &test->fields;
    const char *run = "";
    if (!gr_fields_words(gr_fields_get(fields, "run"), &run, error))
        return NULL;

    GrStep *step = gr_step_new(name, run);
    g_ptr_array_add(test->steps, step);
    step->shows_command = true;
    bool ok =
        gr_native_set_up_step(reader, test, step, files, error) &&
        (!gr_fields_has(fields, "pytest") || gr_native_read_pytest(reader, test, step, error)) &&
        (!gr_fields_has(fields, "unittest") ||
         gr_native_read_unittest(reader, test, step, error)) &&
        read_args(gr_fields_get(fields, "args"), step, error);
    return ok ? step : NULL;
}

static bool grades_tests(const GrFields *fields)
{
    return gr_fields_has(fields, "faulty") || gr_fields_owns(fields, "good") ||
           gr_fields_owns(fields, "as") || gr_fields_owns(fields, "breakpoints");
}

static bool add_single(GrNativeReader *reader, GrNativeTest *test, GrTree *files, GError **error)
{
    GrStep *step = add_step(reader, test, test->name, files, error);
    if (step && grades_tests(&test->fields) &&
        !gr_native_read_implementations(reader, test, step, error))
        return false;
    if (step && gr_native_has_report(test))
        return gr_native_read_report(test, step, error);
    return step && (step->runner != GR_RUNNER_COMMAND ||
                    gr_native_read_checks(reader, test, NULL, step, error));
}

static char *read_pattern(GrNativeReader *reader, const GrNode *node, GError **error)
{
    const char *written = NULL;
    if (!gr_fields_words(node, &written, error))
        return NULL;
    g_autofree char *pattern = gr_source_plain_path(node, written, error);
    if (!pattern)
        return NULL;
    if (gr_source_has(reader->source, pattern, G_FILE_TEST_IS_DIR))
        return g_strconcat(pattern, "/*.in", NULL);

    size_t prefix = gr_source_glob_prefix(pattern);
    g_autofree char *folder = g_strndup(pattern, prefix > 0 ? prefix - 1 : 0);
    return gr_source_require(reader->source, node, folder, error) ? g_steal_pointer(&pattern)
                                                                  : NULL;
}

static bool add_cases(GrNativeReader *reader, GrNativeTest *test, GrTree *files, GError **error)
{
    const GrNode *node = gr_fields_get(&test->fields, "cases");
    g_autofree char *pattern = read_pattern(reader, node, error);
    if (!pattern)
        return false;

    g_autoptr(GPtrArray) paths = gr_source_glob(reader->source, pattern);
    GR_EACH (const char, path, paths) {
        if (!g_str_has_suffix(path, ".in"))
            continue;
        g_autofree char *stem = g_strndup(path, strlen(path) - strlen(".in"));
        g_autofree char *raw_name =
            gr_fields_owns(&test->fields, "name")
                ? g_strdup_printf("%s: %s", test->name, stem + gr_source_glob_prefix(pattern))
                : g_strdup(stem);
        g_autofree char *name = g_utf8_make_valid(raw_name, -1);
        GrStep *step = add_step(reader, test, name, files, error);
        if (!step || !gr_native_read_checks(reader, test, stem, step, error))
            return false;
    }
    return test->steps->len > 0 || gr_node_fail(node, error, "'%s' matches no .in file", pattern);
}

/* A repeated test is scored by its runs, and any other pytest by its cases. */
static bool read_rule(const GrNativeTest *test, GrRule *rule, GError **error)
{
    static const char *const names[] = {"all_or_nothing", "proportional", "decay", NULL};
    static const GrRule rules[] = {GR_RULE_ALL_OR_NOTHING, GR_RULE_PROPORTIONAL, GR_RULE_DECAY};
    const GrFields *fields = &test->fields;
    const GrNode *node = gr_fields_get(fields, "scoring");
    const GrStep *step = test->steps->pdata[0];
    int choice = -1;
    if (!gr_node_choice(node, names, &choice, error))
        return false;
    bool counts_cases = step->runner == GR_RUNNER_PYTEST || step->runner == GR_RUNNER_CASES ||
                        step->variants->len > 0;
    if (!counts_cases && !gr_fields_has(fields, "repeat") && gr_fields_owns(fields, "scoring"))
        return gr_node_fail(
            node, error,
            "works only with 'pytest' or 'repeat' or 'junit' or 'faulty' or 'tasty' or 'rackunit'");
    if (step->repeats > 1)
        *rule = choice < 0 ? GR_RULE_DECAY : rules[choice];
    else if (counts_cases)
        *rule = choice < 0 ? GR_RULE_PROPORTIONAL : rules[choice];
    return true;
}

static bool add_units(GrNativeReader *reader, const GrNativeTest *test, GError **error)
{
    double points = 1;
    const char *hint = NULL;
    GrRule rule = GR_RULE_ALL_OR_NOTHING;
    if (!gr_node_number(gr_fields_get(&test->fields, "points"), 0, GR_NATIVE_MAX_POINTS, &points,
                        error) ||
        !gr_node_text(gr_fields_get(&test->fields, "hint"), &hint, error) ||
        !read_rule(test, &rule, error))
        return false;

    double given = 0;
    for (guint i = 0; i < test->steps->len; i++) {
        /* The last case takes up the rounding, so that the shares add up to the points. */
        double share = i + 1 < test->steps->len ? points / test->steps->len : points - given;
        GrUnit *unit = gr_assignment_add_unit(reader->assignment, test->steps->pdata[i], share);
        unit->rule = rule;
        unit->hint = hint && *hint ? g_strchomp(g_strdup(hint)) : NULL;
        unit->visibility = test->visibility;
        unit->counts_mutants = unit->step->variants->len > 0;
        if (unit->counts_mutants &&
            !gr_native_read_breakpoints(gr_fields_get(&test->fields, "breakpoints"), unit, error))
            return false;
        given += share;
    }
    return reader->assignment->units->len <= GR_NATIVE_MAX_TESTS ||
           gr_node_fail(test->fields.own, error,
                        "an assignment may have at most %d tests and cases", GR_NATIVE_MAX_TESTS);
}

/* A test without a name goes by the files that it runs, or else by its place. */
static bool read_name(GrNativeTest *test, size_t index, GError **error)
{
    static const char *const naming_keys[] = {"cases",    "pytest", "match",    "go_test", "junit",
                                              "unittest", "tasty",  "rackunit", NULL};
    const GrNode *own = test->fields.own;
    const char *name = NULL;
    if (!gr_fields_words(gr_node_get(own, "name"), &name, error))
        return false;
    if (name)
        gr_node_label(own, "test '%s'", name);
    for (const char *const *key = naming_keys; *key && !name; key++)
        name = json_string_value(gr_node_json(gr_node_get(own, *key)));
    test->name = name ? g_strstrip(g_strdup(name)) : g_strdup_printf("Test %zu", index + 1);
    return true;
}

static bool read_visibility(GrNativeReader *reader, GrNativeTest *test, GError **error)
{
    const GrNode *node = gr_fields_get(&test->fields, "visibility");
    const GrNode *of_part =
        test->part ? gr_node_get(gr_node_get(reader->parts, test->part->name), "visibility") : NULL;
    if (of_part && gr_node_is_set(of_part) && !gr_fields_owns(&test->fields, "visibility"))
        node = of_part;
    int visibility = GR_VISIBLE;
    if (!gr_node_choice(node, gr_visibility_names, &visibility, error))
        return false;
    test->visibility = visibility;
    if (visibility == GR_VISIBLE_AFTER_DUE && !reader->assignment->due)
        gr_native_warn(reader->assignment, node,
                       "there is no 'due', so students never see this test without --due");
    return true;
}

/* Leaves `*files` NULL when the test has none. */
static bool read_files(GrNativeReader *reader, const GrNativeTest *test, GrTree **files,
                       GError **error)
{
    const GrFields *fields = &test->fields;
    if (!gr_fields_has(fields, "files") && !gr_fields_has(fields, "pytest") &&
        !gr_fields_has(fields, "junit") && !gr_fields_has(fields, "unittest") &&
        !gr_native_has_suite(fields))
        return true;
    *files = gr_tree_new();
    GrLayoutTarget shared = {.tree = *files, .test = fields->own};
    GrLayoutTarget own = {*files, fields->own, .is_secret = test->visibility != GR_VISIBLE};
    return gr_layout_read(reader->layout, gr_node_get(fields->defaults, "files"), &shared, error) &&
           gr_layout_read(reader->layout, gr_node_get(fields->own, "files"), &own, error);
}

static bool add_steps(GrNativeReader *reader, GrNativeTest *test, GrTree *files, GError **error)
{
    static const char *const go_keys[] = {"match", "folder", "race", NULL};
    const GrFields *fields = &test->fields;
    if (gr_fields_has(fields, "xquery"))
        return gr_native_add_xquery(reader, test, files, error);
    if (gr_fields_has(fields, "jdbc"))
        return gr_native_add_jdbc(reader, test, files, error);
    if (gr_fields_has(fields, "sql"))
        return gr_native_add_sql(reader, test, files, error);
    if (gr_native_has_suite(fields))
        return gr_native_add_suite(reader, test, files, error);
    if (gr_fields_has(fields, "go_test"))
        return gr_native_add_go_tests(reader, test, files, error);
    bool is_junit = gr_fields_has(fields, "junit");
    if (!gr_fields_has(fields, "run") && !gr_fields_has(fields, "pytest") &&
        !gr_fields_has(fields, "unittest") && !is_junit)
        return gr_node_fail(
            fields->own, error,
            "needs 'run' (a command) or 'pytest' (a file) or 'go_test' (a file) or 'junit' (a file) or 'unittest' (a file)"
            " or 'tasty' or 'rackunit' (a file)");
    for (const char *const *key = go_keys; *key; key++) {
        if (gr_fields_owns(fields, *key))
            return gr_node_fail(gr_node_get(fields->own, *key), error, "works only with 'go_test'");
    }
    if (is_junit)
        return gr_native_add_junit(reader, test, files, error);
    return (gr_fields_has(fields, "cases") ? add_cases : add_single)(reader, test, files, error);
}

static bool read_test(GrNativeReader *reader, GrNativeTest *test, size_t index, GError **error)
{
    const GrFields *fields = &test->fields;
    if (!gr_node_require(fields->own, error) || !read_name(test, index, error) ||
        !gr_fields_check(fields->own, test_keys, error))
        return false;

    g_autoptr(GrTree) files = NULL;
    return gr_native_read_part(reader, test, error) && read_visibility(reader, test, error) &&
           read_files(reader, test, &files, error) && add_steps(reader, test, files, error) &&
           add_units(reader, test, error);
}

bool gr_native_read_tests(GrNativeReader *reader, const GrNode *root, GError **error)
{
    const GrNode *list = gr_node_get(root, "tests");
    const GrNode *defaults = gr_node_get(root, "defaults");
    if (!gr_fields_check(defaults, test_keys + 1, error) || !gr_node_require(list, error) ||
        !gr_node_check_list(list, error))
        return false;
    if (gr_node_length(list) == 0)
        return gr_node_fail(list, error, "must hold at least one test");

    reader->build_steps = reader->phase->steps->len;
    g_autoptr(GPtrArray) tests = g_ptr_array_new_with_free_func(test_free);
    for (size_t i = 0; i < gr_node_length(list); i++) {
        GrNativeTest *test = g_new0(GrNativeTest, 1);
        test->fields = (GrFields){.own = gr_node_at(list, i), .defaults = defaults};
        test->steps = g_ptr_array_new_with_free_func((GDestroyNotify)gr_step_free);
        g_ptr_array_add(tests, test);
        GPtrArray *units = reader->assignment->units;
        guint first_unit = units->len;
        if (!read_test(reader, test, i, error))
            return false;
        for (guint unit = first_unit; unit < units->len; unit++)
            ((GrUnit *)units->pdata[unit])->part = test->part;
    }
    return gr_native_order_tests(reader, tests, error) && gr_native_finish_parts(reader, error);
}
