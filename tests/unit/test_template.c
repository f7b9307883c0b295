#include "base/config.h"
#include "base/error.h"
#include "base/template.h"

#include <string.h>

static const struct template_case {
    const char *path, *text, *data;
    const char *expected; /* NULL when the template is refused... */
    const char *message;  /* ...with this in the error */
} cases[] = {
    {"/template/escapes", "{{ a }}", "{\"a\": \"<b x='1'>&\\\"\"}",
     "&lt;b x=&#39;1&#39;&gt;&amp;&quot;"},
    {"/template/spells-out-controls", "{{a}}", "{\"a\": \"\\u001b\\né\"}", "\\x1b\né"},
    {"/template/raw", "{{{a}}}", "{\"a\": \"<b>\"}", "<b>"},
    {"/template/data-is-not-expanded", "{{a}}", "{\"a\": \"{{a}}\"}", "{{a}}"},
    {"/template/scalars", "{{a}} {{b}} {{c}} [{{d}}]", "{\"a\": 0, \"b\": 2.50, \"c\": true}",
     "0 2.5 true []"},
    {"/template/dotted", "{{a.b}}[{{a.c.d}}]", "{\"a\": {\"b\": 1}}", "1[]"},
    {"/template/list", "{{#a}}{{.}}{{b}}{{/a}}", "{\"a\": [1, 2], \"b\": \",\"}", "1,2,"},
    {"/template/null-shadows", "{{#a}}[{{b}}]{{/a}}", "{\"a\": {\"b\": null}, \"b\": 1}", "[]"},
    {"/template/false-values", "{{#a}}{{#.}}y{{/.}}{{^.}}n{{/.}}{{/a}}",
     "{\"a\": [null, false, 0, \"\", [], {}, \"0\"]}", "nnnnnyy"},
    {"/template/same-name-nested", "{{#a}}({{#a}}{{.}}{{/a}}){{/a}}", "{\"a\": [1, 2]}",
     "(12)(12)"},
    {"/template/lone-tags-leave-no-line", "a\n {{#b}}\n{{! why }}\n{{b}}\n {{/b}}\nc", "{\"b\": 1}",
     "a\n1\nc"},
    {"/template/partial", "{{>person}}", "{\"name\": \"<\"}", "<bdi>&lt;</bdi>"},
    {"/template/unknown-partial", "{{>nothing}}", "{}", NULL, "no assets/pages/nothing.html"},
    {"/template/unfinished-tag", "{{a", "{}", NULL, "lacks its }}"},
    {"/template/unclosed-section", "{{#a}}", "{}", NULL, "'a' is never closed"},
    {"/template/crossed-sections", "{{#a}}{{#b}}{{/a}}{{/b}}", "{}", NULL, "{{/a}} closes no"},
};

static void test_template(const void *data)
{
    const struct template_case *c = data;
    g_autoptr(json_t) json = json_loads(c->data, 0, NULL);
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    g_assert_nonnull(json);

    g_assert_cmpint(gr_template_expand(out, c->text, json, &error), ==, c->expected != NULL);
    if (c->expected) {
        g_assert_cmpstr(g_strchomp(out->str), ==, c->expected);
    } else {
        g_assert_error(error, GR_ERROR, GR_ERROR_CONFIG);
        g_assert_nonnull(strstr(error->message, c->message));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_test_add_data_func(cases[i].path, &cases[i], test_template);
    return g_test_run();
}
