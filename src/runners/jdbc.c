#include "runners/jdbc.h"

#include "base/config.h"
#include "base/error.h"
#include "runners/java_series.h"
#include "runners/postgres.h"

#define SCRIPT(name) "sh \"$GRADUS_JAVA/" name ".sh\""
#define ONE(value) ((const char *const[]){value, NULL})
#define NAME "[\\pL_][\\pL\\pN_$]*"

static bool check_name(const char *name, const char *pattern, const char *what, GError **error)
{
    return g_regex_match_simple(pattern, name, G_REGEX_DOLLAR_ENDONLY, 0) ||
           gr_fail(error, GR_ERROR_CONFIG, "'%s' is not %s", name, what);
}

char *gr_jdbc_source(const GrJdbcTest *test)
{
    return g_strdup_printf("%.*s.java", (int)strcspn(test->call, "."), test->call);
}

static bool check_test(const GrJdbc *jdbc, const GrJdbcTest *test, GError **error)
{
    for (const char *const *table = test->tables; table && *table; table++) {
        if (!check_name(*table, "^(" NAME "|\"[^\"]+\")$", "the name of a table", error))
            return false;
    }
    g_autofree char *source = gr_jdbc_source(test);
    return check_name(test->call, "^" NAME "\\." NAME "$", "of the form Class.method", error) &&
           gr_series_find(jdbc->solution, source, "the solution's class", error) &&
           (!test->dataset || gr_series_find(jdbc->data, test->dataset, "the dataset", error));
}

static bool check(const GrJdbc *jdbc, GError **error)
{
    for (size_t i = 0; i < jdbc->count; i++) {
        if (!check_test(jdbc, &jdbc->tests[i], error))
            return false;
    }
    return gr_series_find(jdbc->given, "JDBCSubmission.java", "the class", error) &&
           gr_series_find(jdbc->data, jdbc->schema, "the schema", error) &&
           (!jdbc->schema_name ||
            check_name(jdbc->schema_name, "^" NAME "$", "the name of a schema", error));
}

/* What RunCalls needs, for the solution and a submission alike. */
static char *write_options(const GrJdbc *jdbc)
{
    GString *options = g_string_new(NULL);
    g_string_printf(options, " --time-ms=%" G_GINT64_FORMAT, jdbc->test_time_ms);
    gr_java_add_options(options, "schema", ONE(jdbc->schema));
    gr_java_add_options(options, "schema-name",
                        ONE(jdbc->schema_name ? jdbc->schema_name : "gradus"));
    gr_java_add_options(options, "inputs", ONE(jdbc->inputs));
    for (size_t i = 0; i < jdbc->count; i++) {
        const GrJdbcTest *test = &jdbc->tests[i];
        g_autofree char *key = g_strdup_printf("table-%zu", i);
        gr_java_add_options(options, "name", ONE(test->name));
        gr_java_add_options(options, "call", ONE(test->call));
        gr_java_add_options(options, "dataset", ONE(test->dataset ? test->dataset : ""));
        gr_java_add_options(options, key, test->tables);
    }
    return g_string_free(options, false);
}

static const char *prepare_answers(GrAssignment *assignment, const GrJdbc *jdbc,
                                   const char *options)
{
    GrTree *files = gr_tree_new();
    gr_tree_overlay(files, "data", jdbc->data);
    gr_tree_overlay(files, "given", jdbc->given);
    gr_tree_overlay(files, "solution", jdbc->solution);
    gr_tree_overlay(files, "solution", jdbc->given);
    g_autofree char *fill = g_strconcat(SCRIPT("jdbc") " solve", options, NULL);
    GrPrepare *prepare = gr_series_prepare(assignment, "jdbc", files, fill);
    g_strfreev(prepare->uses);
    prepare->uses = g_strsplit("java-core java-jdbc " GR_POSTGRES_STAGE, " ", -1);
    g_autoptr(GStrvBuilder) environment = g_strv_builder_new();
    g_strv_builder_addv(environment, (const char **)gr_java_environment);
    g_strv_builder_addv(environment, (const char **)gr_postgres_environment);
    g_strfreev(prepare->environment);
    prepare->environment = g_strv_builder_end(environment);
    return prepare->name;
}

static char *write_command(const GrJdbc *jdbc, const char *stage, const char *options)
{
    GString *command = g_string_new(NULL);
    g_autofree char *inputs = g_shell_quote(jdbc->inputs ? jdbc->inputs : "");
    g_string_printf(command, SCRIPT("jdbc") " build %s %s", stage, inputs);
    for (size_t i = 0; i < jdbc->count; i++) {
        g_autofree char *source = gr_jdbc_source(&jdbc->tests[i]);
        g_string_append_printf(command, " '%s'", source);
    }
    g_string_append_printf(command,
                           " && " SCRIPT("series") " jdbc RunCalls"
                                                   " \"--classes=$GRADUS_JAVA_STATE/jdbc/main\""
                                                   " \"--classes=$GRADUS_JAVA_CACHE/%s/shown/main\""
                                                   " \"--data=$GRADUS_JAVA_CACHE/%s/shown/data\"%s",
                           stage, stage, options);
    return g_string_free(command, false);
}

static char *write_referee(const GrJdbc *jdbc, const char *stage)
{
    GString *command = g_string_new(NULL);
    g_string_printf(
        command,
        SCRIPT(
            "series") " jdbc CompareValues --report=report"
                      " \"--answers=$GRADUS_JAVA_CACHE/%s/answers\""
                      " \"--classes=$GRADUS_JAVA_CACHE/%s/solution/main\" --time-ms=%" G_GINT64_FORMAT,
        stage, stage, jdbc->test_time_ms);
    for (size_t i = 0; i < jdbc->count; i++)
        g_string_append(command, jdbc->tests[i].is_ordered ? " --ordered=yes" : " --ordered=no");
    return g_string_free(command, false);
}

static json_t *describe_tests(const GrJdbc *jdbc)
{
    json_t *tests = json_array();
    for (size_t i = 0; i < jdbc->count; i++) {
        json_t *tables = json_array();
        for (const char *const *table = jdbc->tests[i].tables; table && *table; table++)
            json_array_append_new(tables, json_string(*table));
        json_array_append_new(tests,
                              json_pack("{ss so}", "name", jdbc->tests[i].name, "tables", tables));
    }
    return tests;
}

static bool read_cases(const GrStep *step, const GrObservation *observation, GrOutcome *outcome,
                       GError **error)
{
    return gr_jdbc_judge(step, observation, outcome, NULL, error);
}

GrStep *gr_jdbc_add_step(GrAssignment *assignment, GrPhase *phase, const GrJdbc *jdbc,
                         GError **error)
{
    if (!check(jdbc, error))
        return NULL;
    gr_java_use_part(assignment, phase, "jdbc");
    gr_postgres_serve(assignment, phase);
    g_autofree char *options = write_options(jdbc);
    const char *stage = prepare_answers(assignment, jdbc, options);
    g_autofree char *shown = g_strconcat(stage, "/shown", NULL);
    g_autofree char *answers = g_strconcat(stage, "/answers", NULL);
    gr_phase_show_prepared(phase, shown);

    g_autofree char *command = write_command(jdbc, stage, options);
    GrStep *step = gr_series_add_step(phase, jdbc->name, command, describe_tests(jdbc),
                                      jdbc->test_time_ms, read_cases);
    gr_postgres_connect(step);
    step->trust = GR_TRUST_GUARDED;
    step->answers = g_strdupv((char **)ONE(answers));
    step->referee = write_referee(jdbc, stage);
    step->referee_prepared = g_strdupv((char *[]){"java-core", "java-jdbc", (char *)stage, NULL});
    return step;
}
