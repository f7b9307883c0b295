#include "base/error.h"
#include "base/splice.h"

#include <string.h>

#define YAML GR_SYNTAX_YAML
#define JSON GR_SYNTAX_JSON
#define ONE "[{\"n\": \"x\", \"p\": 1}]"
#define LINES "[{\"n\": \"a\\nb\\n\"}]"

/* The list is at the key `t`. A NULL `after` means that the change is refused. */
static const struct splice_case {
    const char *path;
    GrSyntax syntax;
    const char *before;
    size_t index, count;
    const char *items, *after;
} cases[] = {
    {"/splice/block/append", YAML, "t:\n- n: \u00e9\U0001F600 # c\n  # d\n\n# e\nz: 1\n", 1, 0, ONE,
     "t:\n- n: \u00e9\U0001F600 # c\n  # d\n- n: x\n  p: 1\n\n# e\nz: 1\n"},
    {"/splice/block/wide-dash", YAML, "t:\n    -   n: a\n", 1, 0, LINES,
     "t:\n    -   n: a\n    -   n: |\n            a\n            b\n"},
    {"/splice/block/bom-crlf-no-newline", YAML, "\xef\xbb\xbft:\r\n- n: a", 1, 0, ONE,
     "\xef\xbb\xbft:\r\n- n: a\r\n- n: x\r\n  p: 1"},
    {"/splice/block/lines-at-open-end", YAML, "t:\n- n: a", 1, 0, LINES,
     "t:\n- n: a\n- n: \"a\\nb\\n\""},
    {"/splice/block/after-open-block", YAML, "t:\n- n: |\n    a", 1, 0, ONE,
     "t:\n- n: |-\n    a\n- n: x\n  p: 1"},
    {"/splice/block/after-block", YAML, "t:\n- n: |\n    a\n\nz: 1\n", 1, 0, ONE,
     "t:\n- n: |\n    a\n- n: x\n  p: 1\n\nz: 1\n"},
    {"/splice/block/after-kept-block", YAML, "t:\n- n: |+\n    a\n\nz: 1\n", 1, 0, ONE,
     "t:\n- n: |+\n    a\n\n- n: x\n  p: 1\nz: 1\n"},
    {"/splice/block/flow-entries", YAML, "t:\n- {n: a}\n", 1, 0, ONE,
     "t:\n- {n: a}\n- {n: x, p: 1}\n"},
    {"/splice/block/first", YAML, "t:\n- n: a\n", 0, 0, ONE, "t:\n- n: x\n  p: 1\n- n: a\n"},
    {"/splice/block/placeholder", YAML, "t: [] # c\n", 0, 0, ONE, "t: # c\n  - n: x\n    p: 1\n"},
    {"/splice/block/null", YAML, "t:\nz: 1\n", 0, 0, ONE, "t:\n  - n: x\n    p: 1\nz: 1\n"},
    {"/splice/block/absent", YAML, "z: 1", 0, 0, ONE, "z: 1\nt:\n  - n: x\n    p: 1"},
    {"/splice/block/empty-file", YAML, "", 0, 0, ONE, "t:\n  - n: x\n    p: 1\n"},
    {"/splice/block/remove", YAML, "t:\n# a\n-\n  n: a\n  m:\n# b\n- n: b\n", 0, 1, "[]",
     "t:\n# a\n# b\n- n: b\n"},
    {"/splice/block/remove-only", YAML, "t: # c\r\n- n: a", 0, 1, "[]", "t: [] # c"},
    {"/splice/block/remove-below-block", YAML, "t:\n- |\n  a\n- b", 1, 1, "[]", "t:\n- |\n  a\n"},
    {"/splice/block/remove-anchor-in-use", YAML, "t:\n- &a {n: a}\n- *a\n", 0, 1, "[]", NULL},
    {"/splice/block/shared-list", YAML, "t: &t\n- a\nz: *t\n", 1, 0, ONE, NULL},
    {"/splice/block/cr-line-ends", YAML, "t:\r- a\r", 1, 0, ONE, NULL},
    {"/splice/flow/append", YAML, "t: [{n: a}] # c\n", 1, 0, LINES,
     "t: [{n: a}, {n: \"a\\nb\\n\"}] # c\n"},
    {"/splice/flow/append-past-comment", YAML, "t: [\n  a # c\n]\n", 1, 0, ONE,
     "t: [\n  a, # c\n  {n: x, p: 1}\n]\n"},
    {"/splice/flow/remove-among-comments", YAML, "t: [\n  a, # c\n  b\n]\n", 1, 1, "[]",
     "t: [\n  a, # c\n]\n"},
    {"/splice/json/tabs", JSON, "{\n\t\"t\": [\n\t\t{\n\t\t\t\"n\": \"\\\"]\u00e9\"\n\t\t}\n\t]\n}",
     1, 0, ONE,
     "{\n\t\"t\": [\n\t\t{\n\t\t\t\"n\": \"\\\"]\u00e9\"\n\t\t},\n\t\t{\n\t\t\t\"n\": \"x\",\n\t\t\t\"p\": 1\n\t\t}\n\t]\n}"},
    {"/splice/json/compact", JSON, "{\"t\":[1.50]}", 1, 0, ONE,
     "{\"t\":[1.50,{\"n\":\"x\",\"p\":1}]}"},
    {"/splice/json/absent", JSON, "{\r\n \"z\": 1\r\n}", 0, 0, "[2]",
     "{\r\n \"z\": 1,\r\n \"t\": [\r\n  2\r\n ]\r\n}"},
    {"/splice/json/null", JSON, "{\"t\": null}", 0, 0, "[2]", "{\"t\": [2]}"},
    {"/splice/json/replace", JSON, "{\"t\": [1, 2, 3]}", 1, 1, "[7, 8]", "{\"t\": [1, 7, 8, 3]}"},
    {"/splice/json/remove-first", JSON, "{\"t\": [\n 1,\n 2\n]}", 0, 1, "[]", "{\"t\": [\n 2\n]}"},
    {"/splice/json/remove-all", JSON, "{\"t\": [\n 1,\n 2\n]}", 0, 2, "[]", "{\"t\": []}"},
};

static void test_splice(const void *data)
{
    const struct splice_case *c = data;
    g_autoptr(GBytes) before = g_bytes_new(c->before, strlen(c->before));
    g_autoptr(json_t) path = json_pack("[s]", "t");
    g_autoptr(json_t) items = json_loads(c->items, 0, NULL);
    GrSplice splice = {.path = path, .index = c->index, .count = c->count, .items = items};
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) after = gr_splice_apply("f", before, c->syntax, &splice, &error);
    if (!c->after) {
        g_assert_error(error, GR_ERROR, GR_ERROR_CONFIG);
        return;
    }
    g_assert_no_error(error);
    g_autofree char *text = g_strndup(g_bytes_get_data(after, NULL), g_bytes_get_size(after));
    g_assert_cmpstr(text, ==, c->after);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_test_add_data_func(cases[i].path, &cases[i], test_splice);
    return g_test_run();
}
