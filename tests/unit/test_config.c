#include "base/config.h"
#include "base/error.h"

#include <string.h>

#define YAML GR_SYNTAX_YAML
#define JSON GR_SYNTAX_JSON

static GrConfig *parse(GrSyntax syntax, const char *text, GError **error)
{
    g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
    return gr_config_parse("f", bytes, syntax, error);
}

static void assert_refused(const GError *error, const char *pattern)
{
    g_assert_error(error, GR_ERROR, GR_ERROR_CONFIG);
    if (!g_pattern_match_simple(pattern, error->message))
        g_error("'%s' does not match '%s'", error->message, pattern);
}

static const struct parse_case {
    const char *path;
    GrSyntax syntax;
    const char *text, *tree, *refusal;
} parse_cases[] = {
    {"/config/yaml/scalars-stay-text", YAML, "a: 007\nb: no\nc:\nd: ~",
     "{\"a\":\"007\",\"b\":\"no\",\"c\":null,\"d\":\"~\"}"},
    {"/config/yaml/empty", YAML, "# nothing\n", "null"},
    {"/config/yaml/bom-and-crlf", YAML, "\xef\xbb\xbfx: |\r\n  1\r\n  2\r\n",
     "{\"x\":\"1\\n2\\n\"}"},
    {"/config/yaml/alias", YAML, "[&a [1], *a, &a 2, *a]", "[[\"1\"],[\"1\"],\"2\",\"2\"]"},
    {"/config/yaml/merge-order", YAML, "{<<: [{a: 1, b: 1}, {b: 2, c: 2}], a: 0}",
     "{\"a\":\"0\",\"b\":\"1\",\"c\":\"2\"}"},
    {"/config/yaml/quoted-merge-is-a-key", YAML, "'<<': 1", "{\"<<\":\"1\"}"},
    {"/config/yaml/merge-of-text", YAML, "a: 1\n<<: b", NULL, "f:2: '<<' takes a map*"},
    {"/config/yaml/duplicate", YAML, "a: 1\nb: 2\na: 3", NULL, "f:3: duplicate key 'a'*line 1"},
    {"/config/yaml/cycle", YAML, "a: &a [*a]", NULL, "f:1: the alias*"},
    {"/config/yaml/two-documents", YAML, "---\na: 1\n---\nb: 2", NULL, "f:3: a second document*"},
    {"/config/yaml/tab", YAML, "\u00e9:\n\t- b", NULL, "f:2: *tab*"},
    {"/config/yaml/no-break-space", YAML, "a:\u00a0x\nb: 2\n", NULL, "f:1: *no-break space*"},
    {"/config/yaml/colon-in-text", YAML, "a: 1\nb: Sum: 3", NULL, "f:2: *single quotes"},
    {"/config/yaml/open-quote", YAML, "a: 'x\nb: 1\nc: 2\n", NULL, "f:1: *never closed"},
    {"/config/yaml/backslash", YAML, "a: \"\\d+\"", NULL, "f:1: *backslash*"},
    {"/config/yaml/no-space", YAML, "a: 1\nb:2\nc: 3", NULL, "f:2: *space after the colon"},
    {"/config/yaml/shell-negation", YAML, "run: ! grep goto a.c", NULL, "f:1: *starts with !*"},
    {"/config/yaml/control-byte", YAML, "a: 1\nb: \x1b", NULL, "f:2: *U+001B*"},
    {"/config/yaml/map-as-key", YAML, "a: {{b}}", NULL, "f:1: a key must be text*"},
    {"/config/yaml/latin-1", YAML, "a: 1\nb: caf\xe9\n", NULL, "f:2: *not UTF-8*"},
    {"/config/json/utf-16", JSON, "\xff\xfe[", NULL, "f:1: *not UTF-8*"},
    {"/config/json/bom-and-nul", JSON, "\xef\xbb\xbf[\"a\\u0000\"]\r\n", "[\"a\\u0000\"]"},
    {"/config/json/empty", JSON, " \n", NULL, "f: the file is empty"},
    {"/config/json/duplicate", JSON, "{\"a\":1,\n\"a\":2}", NULL, "f:2: *duplicate*"},
    {"/config/json/trailing-comma", JSON, "[1,\n]", NULL, "f:2: *no comma after the last*"},
};

static void test_parse(const void *data)
{
    const struct parse_case *c = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(GrConfig) config = parse(c->syntax, c->text, &error);
    if (c->refusal) {
        assert_refused(error, c->refusal);
        return;
    }
    g_assert_no_error(error);
    g_autofree char *tree =
        json_dumps(gr_node_json(gr_config_root(config)), JSON_COMPACT | JSON_ENCODE_ANY);
    g_assert_cmpstr(tree, ==, c->tree);
}

/* Reads the node as a `kind`, and spells the value; 9 or "unset" when the getter left it alone. */
static char *get(const GrNode *node, char kind, GError **error)
{
    static const char *const choices[] = {"exact", "regex", NULL};
    const char *text = "unset";
    g_auto(GStrv) texts = NULL;
    gint64 integer = 9;
    double number = 9;
    bool flag = false;
    int choice = 9;
    switch (kind) {
    case 't':
        return gr_node_text(node, &text, error) ? g_strdup(text) : NULL;
    case 'l':
        return gr_node_texts(node, &texts, error) && texts ? g_strjoinv("|", texts)
                                                           : g_strdup(text);
    case 'i':
        return gr_node_integer(node, 0, 10, &integer, error) ? g_strdup_printf("%d", (int)integer)
                                                             : NULL;
    case 'n':
        return gr_node_number(node, 0, G_MAXDOUBLE, &number, error) ? g_strdup_printf("%g", number)
                                                                    : NULL;
    case 'b':
        return gr_node_bool(node, &flag, error) ? g_strdup_printf("%d", flag) : NULL;
    default:
        return gr_node_choice(node, choices, &choice, error) ? g_strdup_printf("%d", choice) : NULL;
    }
}

static const struct get_case {
    const char *path;
    GrSyntax syntax;
    char kind;
    const char *text, *value, *refusal;
} get_cases[] = {
    {"/config/text/null-is-text", YAML, 't', "null", "null"},
    {"/config/text/json-null", JSON, 't', "null", "unset"},
    {"/config/text/list", YAML, 't', "[1, 2]", NULL, "*not a list*in quotes"},
    {"/config/text/nul", JSON, 't', "\"\\u0000\"", NULL, "*NUL*"},
    {"/config/texts/one", YAML, 'l', "a b", "a b"},
    {"/config/texts/many", YAML, 'l', "[a, null]", "a|null"},
    {"/config/texts/null-is-absent", YAML, 'l', "~", "unset"},
    {"/config/texts/empty-item", YAML, 'l', "- a\n-\n", NULL, "f:2: [1]: must be text*"},
    {"/config/integer/not-octal", YAML, 'i', "010", "10"},
    {"/config/integer/null-is-absent", YAML, 'i', "null", "9"},
    {"/config/integer/quoted-null", YAML, 'i', "'null'", NULL, "*must be an integer*"},
    {"/config/integer/range", YAML, 'i', "11", NULL, "*between 0 and 10, not '11'"},
    {"/config/integer/json-real", JSON, 'i', "2.0", NULL, "*not 2.0"},
    {"/config/integer/json-text", JSON, 'i', "\"2\"", NULL, "*not the text '2'"},
    {"/config/number/decimal", YAML, 'n', ".5", "0.5"},
    {"/config/number/nan", YAML, 'n', "nan", NULL, "*a number of at least 0, not 'nan'"},
    {"/config/number/comma", YAML, 'n', "1,5", NULL, "*not '1,5'"},
    {"/config/bool/yes", YAML, 'b', "Yes", "1"},
    {"/config/bool/json-text", JSON, 'b', "\"true\"", NULL, "*true or false*"},
    {"/config/choice/found", YAML, 'c', "regex", "1"},
    {"/config/choice/near", YAML, 'c', "exakt", NULL, "*did you mean 'exact'?"},
};

static void test_get(const void *data)
{
    const struct get_case *c = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(GrConfig) config = parse(c->syntax, c->text, NULL);
    g_autofree char *value = get(gr_config_root(config), c->kind, &error);
    if (c->refusal) {
        assert_refused(error, c->refusal);
        return;
    }
    g_assert_no_error(error);
    g_assert_cmpstr(value, ==, c->value);
}

static void test_messages_name_the_place(void)
{
    static const char *const keys[] = {"name", "points", NULL};
    g_autoptr(GrConfig) config =
        parse(YAML, "base: &b\n  pionts: 1\ntests:\n  - name: a\n    <<: *b\n", NULL);
    const GrNode *tests = gr_node_get(gr_config_root(config), "tests");
    gr_node_label(gr_node_at(tests, 0), "test '%s'", "a");

    g_autoptr(GError) error = NULL;
    g_assert_false(gr_node_check_map(gr_node_at(tests, 0), keys, &error));
    assert_refused(error, "f:2: tests[0].pionts (test 'a'): unknown key*did you mean 'points'?");
    g_clear_error(&error);
    g_assert_false(gr_node_require(gr_node_get(gr_node_at(tests, 0), "run"), &error));
    assert_refused(error, "f:4: tests[0].run (test 'a'): is required");
}

/* Each level holds `copies` aliases of the one before. */
static void assert_aliases_refused(const char *leaf, int levels, int copies, const char *pattern)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "- &a0 %s\n", leaf);
    for (int level = 1; level <= levels; level++) {
        g_string_append_printf(text, "- &a%d [", level);
        for (int i = 0; i < copies; i++)
            g_string_append_printf(text, "*a%d,", level - 1);
        g_string_append(text, "]\n");
    }
    g_autoptr(GError) error = NULL;
    g_assert_null(parse(YAML, text->str, &error));
    assert_refused(error, pattern);
}

static void test_alias_limits(void)
{
    g_autofree char *large = g_strnfill(100000, 'x');
    assert_aliases_refused("lol", 9, 10, "f:7: *aliases*limit*");
    assert_aliases_refused(large, 3, 10, "f:4: *aliases*limit*");
    assert_aliases_refused("x", GR_CONFIG_MAX_DEPTH, 1, "*deeper than the limit of 64*");
}

static void test_depth_limit(void)
{
    static const size_t depths[] = {GR_CONFIG_MAX_DEPTH, GR_CONFIG_MAX_DEPTH + 1, 100000};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(depths); i++) {
        size_t depth = depths[i / 2];
        g_autofree char *text = g_strnfill(2 * depth, ']');
        memset(text, '[', depth);
        g_autoptr(GError) error = NULL;
        g_autoptr(GrConfig) config = parse(i % 2 ? YAML : JSON, text, &error);
        if (depth == GR_CONFIG_MAX_DEPTH)
            g_assert_nonnull(config);
        else
            assert_refused(error, "*deeper than the limit of 64*");
    }
}

static void test_size_limit(void)
{
    g_autofree char *text = g_strnfill(GR_CONFIG_MAX_BYTES + 1, ' ');
    g_autoptr(GError) error = NULL;
    g_assert_null(parse(YAML, text, &error));
    assert_refused(error, "*limit of 8 MiB");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(parse_cases); i++)
        g_test_add_data_func(parse_cases[i].path, &parse_cases[i], test_parse);
    for (size_t i = 0; i < G_N_ELEMENTS(get_cases); i++)
        g_test_add_data_func(get_cases[i].path, &get_cases[i], test_get);
    g_test_add_func("/config/messages-name-the-place", test_messages_name_the_place);
    g_test_add_func("/config/limits/aliases", test_alias_limits);
    g_test_add_func("/config/limits/depth", test_depth_limit);
    g_test_add_func("/config/limits/size", test_size_limit);
    return g_test_run();
}
