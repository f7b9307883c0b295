#include "base/config.h"
#include "runners/sql_table.h"

#include <string.h>

/* JSON with ' for ", of a table whose one column has that type. */
#define TABLE(type, rows) "{'columns': [{'name': 'a', 'type': " #type "}], 'rows': [" rows "]}"
#define PAIRS(rows)                                                                                \
    "{'columns': [{'name': 'a', 'type': 25}, {'name': 'b', 'type': 25}], 'rows': [" rows "]}"

static const struct table_case {
    const char *path, *expected, *actual;
    const char *words; /* of the feedback; NULL for a match */
    bool is_ordered;
} cases[] = {
    {"/sql/any-order", TABLE(23, "['1'], ['2']"), TABLE(23, "['2'], ['1']")},
    {"/sql/order", TABLE(23, "['1'], ['2']"), TABLE(23, "['2'], ['1']"), "from row 1", true},
    {"/sql/duplicates-count", TABLE(23, "['1'], ['1'], ['2']"), TABLE(23, "['1'], ['2'], ['2']"),
     "1 missing, 1 surplus"},
    {"/sql/null-is-not-empty", TABLE(25, "[null]"), TABLE(25, "['']"), "1 missing"},
    {"/sql/null-is-not-its-name", TABLE(25, "[null]"), TABLE(25, "['NULL']"), "'NULL'"},
    {"/sql/values-stay-apart", PAIRS("['x,', 'y']"), PAIRS("['x', ',y']"), "x, | y"},
    {"/sql/column-count", PAIRS(""), TABLE(25, ""), "should be (a, b), but yours are (a)"},
    {"/sql/integers", TABLE(23, "['7']"), TABLE(20, "['7']")},
    {"/sql/integer-is-not-numeric", TABLE(23, "['7']"), TABLE(1700, "['7']"), "type"},
    {"/sql/numeric-is-not-real", TABLE(1700, "['7']"), TABLE(700, "['7']"), "type"},
    {"/sql/kin-needs-a-value", TABLE(23, "[null]"), TABLE(20, "[null]"), "type"},
    {"/sql/one-type-needs-none", TABLE(23, ""), TABLE(23, "")},
    {"/sql/numeric-scale", TABLE(1700, "['1.50'], ['10']"), TABLE(1700, "['1.5'], ['10.00']")},
    {"/sql/numeric-tens", TABLE(1700, "['10']"), TABLE(1700, "['100']"), "1 missing"},
    {"/sql/floats", TABLE(700, "['1e+06'], ['-0']"), TABLE(701, "['1000000'], ['0']")},
    {"/sql/texts", TABLE(1043, "['x']"), TABLE(25, "['x']")},
    {"/sql/padding-counts", TABLE(1042, "['x ']"), TABLE(25, "['x']"), "'x '"},
    {"/sql/intervals", TABLE(1186, "['1 day -01:00:00']"), TABLE(1186, "['23:00:00']")},
    {"/sql/other-interval", TABLE(1186, "['1 mon']"), TABLE(1186, "['1 day']"), "1 missing"},
    {"/sql/json", TABLE(114, "['[1,2]']"), TABLE(3802, "['[1, 2]']")},
    {"/sql/numeric-arrays", TABLE(1231, "['{1.0,20}']"), TABLE(1231, "['{1,20.0}']")},
    {"/sql/enums", TABLE(16400, "['red']"), TABLE(16500, "['red']")},
};

static json_t *parse(const char *text)
{
    g_autofree char *json = g_strdelimit(g_strdup(text), "'", '"');
    return json_loads(json, 0, NULL);
}

static void test_match(const void *data)
{
    const struct table_case *c = data;
    g_autoptr(json_t) expected = parse(c->expected), actual = parse(c->actual);
    g_auto(GrFeedback) feedback;
    gr_feedback_init(&feedback);
    g_assert_true(gr_sql_table_is_valid(expected) && gr_sql_table_is_valid(actual));
    g_assert_cmpint(gr_sql_tables_match(expected, actual, c->is_ordered, &feedback), ==, !c->words);
    g_autofree char *text = gr_feedback_to_text(&feedback);
    g_assert_true(c->words ? strstr(text, c->words) != NULL : !*text);
}

static void test_shapes(void)
{
    const char *const wrong[] = {"[]", "{'rows': []}", TABLE(23, "[1]"), TABLE(23, "['1', '2']")};
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++) {
        g_autoptr(json_t) table = parse(wrong[i]);
        g_assert_false(gr_sql_table_is_valid(table));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_test_add_data_func(cases[i].path, &cases[i], test_match);
    g_test_add_func("/sql/shapes", test_shapes);
    return g_test_run();
}
