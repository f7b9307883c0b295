#include "formats/native/fields.h"

#include <string.h>

static const char *const not_with_faults[] = {"cases",  "pytest",   "go_test", "junit",
                                              "repeat", "parallel", NULL};

static const char *const not_with_series[] = {
    "run",         "args",    "pytest",      "go_test",  "junit",       "tasty",      "rackunit",
    "unittest",    "report",  "report_file", "count",    "input",       "input_file", "expect",
    "expect_file", "compare", "tolerance",   "strict",   "ignore_case", "checker",    "stderr",
    "creates",     "exit",    "cases",       "parallel", "good",        "faulty",     "as",
    "breakpoints", "match",   "folder",      "race",     NULL};

static const char *const not_with_reports[] = {
    "pytest",    "go_test",     "junit",       "expect", "expect_file", "compare",
    "tolerance", "ignore_case", "checker",     "stderr", "creates",     "exit",
    "cases",     "input",       "input_file",  "strict", "parallel",    "good",
    "faulty",    "as",          "breakpoints", NULL};

static const char *const not_with_suites[] = {
    "run",        "args",   "pytest",      "unittest", "go_test",     "junit",    "input",
    "input_file", "expect", "expect_file", "compare",  "tolerance",   "strict",   "ignore_case",
    "checker",    "stderr", "creates",     "exit",     "cases",       "parallel", "good",
    "faulty",     "as",     "breakpoints", "report",   "report_file", "count",    "match",
    "folder",     "race",   NULL};

static const struct rivalry {
    const char *key;
    const char *const *rivals;
} rivalries[] = {
    {"sql", not_with_series},
    {"sql", (const char *const[]){"xquery", "jdbc", NULL}},
    {"xquery", not_with_series},
    {"jdbc", not_with_series},
    {"jdbc", (const char *const[]){"xquery", NULL}},
    {"input", (const char *const[]){"input_file", NULL}},
    {"expect", (const char *const[]){"expect_file", NULL}},
    {"cases", (const char *const[]){"input", "input_file", "expect", "expect_file", NULL}},
    {"checker", (const char *const[]){"compare", "tolerance", "ignore_case", NULL}},
    {"pytest", (const char *const[]){"run", "input", "input_file", "expect", "expect_file",
                                     "compare", "tolerance", "strict", "ignore_case", "checker",
                                     "stderr", "creates", "exit", "cases", NULL}},
    {"unittest",
     (const char *const[]){"run",         "args",        "pytest",  "go_test",   "junit",
                           "report",      "report_file", "count",   "input",     "input_file",
                           "expect",      "expect_file", "compare", "tolerance", "strict",
                           "ignore_case", "checker",     "stderr",  "creates",   "exit",
                           "cases",       "parallel",    "good",    "faulty",    "as",
                           "breakpoints", NULL}},
    {"report", not_with_reports},
    {"report_file", not_with_reports},
    {"count", not_with_reports},
    {"good", not_with_faults},
    {"faulty", not_with_faults},
    {"as", not_with_faults},
    {"breakpoints", not_with_faults},
    {"breakpoints", (const char *const[]){"points", "scoring", NULL}},
    {"tasty", not_with_suites},
    {"rackunit", not_with_suites},
    {"tasty", (const char *const[]){"rackunit", NULL}},
    {"go_test",
     (const char *const[]){"run", "args", "pytest", "input", "input_file", "expect", "expect_file",
                           "compare", "tolerance", "strict", "ignore_case", "checker", "stderr",
                           "creates", "exit", "cases", NULL}},
    {"junit",
     (const char *const[]){"run", "args", "pytest", "go_test", "input", "input_file", "expect",
                           "expect_file", "compare", "tolerance", "strict", "ignore_case",
                           "checker", "stderr", "creates", "exit", "cases", "parallel", NULL}},
};

static bool contradicts(const char *key, const char *other)
{
    for (size_t i = 0; i < G_N_ELEMENTS(rivalries); i++) {
        const struct rivalry *row = &rivalries[i];
        if ((g_str_equal(row->key, key) && g_strv_contains(row->rivals, other)) ||
            (g_str_equal(row->key, other) && g_strv_contains(row->rivals, key)))
            return true;
    }
    return false;
}

static const char *find_rival(const GrNode *map, const char *key)
{
    const char *other = NULL;
    json_t *value = NULL;
    json_object_foreach (gr_node_json(map), other, value) {
        if (contradicts(key, other))
            return other;
    }
    return NULL;
}

bool gr_fields_check(const GrNode *map, const char *const *keys, GError **error)
{
    if (!gr_node_check_map(map, keys, error))
        return false;

    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (gr_node_json(map), key, value) {
        /* Read as absent, a bare `expect:` would pass every program. */
        if (json_is_null(value))
            return gr_node_fail(gr_node_get(map, key), error,
                                "has no value; give one or remove the key (an empty text is \"\")");
        const char *rival = find_rival(map, key);
        if (rival)
            return gr_node_fail(gr_node_get(map, rival), error, "cannot be used together with '%s'",
                                key);
    }
    return true;
}

const GrNode *gr_fields_get(const GrFields *fields, const char *key)
{
    const GrNode *own = gr_node_get(fields->own, key);
    if (gr_node_is_set(own) || !fields->defaults || find_rival(fields->own, key))
        return own;
    const GrNode *inherited = gr_node_get(fields->defaults, key);
    return gr_node_is_set(inherited) ? inherited : own;
}

bool gr_fields_has(const GrFields *fields, const char *key)
{
    return gr_node_is_set(gr_fields_get(fields, key));
}

bool gr_fields_owns(const GrFields *fields, const char *key)
{
    return gr_node_is_set(gr_node_get(fields->own, key));
}

bool gr_fields_words(const GrNode *node, const char **out, GError **error)
{
    if (!gr_node_text(node, out, error))
        return false;
    if (gr_node_is_set(node) && !(*out)[strspn(*out, " \t\r\n")])
        return gr_node_fail(node, error, "must not be empty");
    return true;
}
