#include "base/error.h"
#include "runners/validation/validation.h"

#include <string.h>

#define FORBID(strings) "{'kind':'forbid_text','file':'f','strings':{" strings "}}"
#define ONLY(strings) "{'kind':'only_text','file':'f','strings':{" strings "}}"
#define IMAGE(file) "{'kind':'image','file':'" file "'}"

static const struct content_case {
    const char *path, *task, *content;
    const char *said; /* the start of the failure's text, or NULL for a pass */
} cases[] = {
    {"/validation/text/each-match", FORBID("'a':'A','b+':'B'"), "x\nbb a\n",
     "f:2: B\n    bb a\nf:2: A\n    bb a"},
    {"/validation/text/first-key-wins", FORBID("'ab':'long','a':'short'"), "ab", "f:1: long"},
    {"/validation/text/case-counts", FORBID("'a':'A'"), "A", NULL},
    {"/validation/text/case-ignored",
     "{'kind':'forbid_text','file':'f','ignores_case':true,'strings':{'Ä':'A'}}", "ä", "f:1: A"},
    {"/validation/text/no-blank-line", FORBID("'^$':'blank'"), "a\r\nb\n", NULL},
    {"/validation/text/blank-line", FORBID("'^$':'blank'"), "a\r\rb", "f:2: blank"},
    {"/validation/text/not-across-lines", FORBID("'a[^x]+b':''"), "a\nb", NULL},
    {"/validation/text/not-utf8", FORBID("'a':''"), "\xe9", "f is not UTF-8"},
    {"/validation/text/covered", ONLY("'go':'','[0-9]+':''"), "\uFEFFgo\u00a012\r\n\n", NULL},
    {"/validation/text/piece-left", ONLY("'go':''"), "go far away go", "f:1: 'far away' is not"},
    {"/validation/text/empty-matches", ONLY("'a*':''"), "aabc", "f:1: 'b' is not"},
    {"/validation/image/upper-case", IMAGE("a.JPEG"), "\xff\xd8\xff\xe0", NULL},
    {"/validation/image/newer-gif", IMAGE("a.gif"), "GIF89a", NULL},
    {"/validation/image/webp", IMAGE("a.webp"), "RIFF1234WEBP", NULL},
    {"/validation/image/wave", IMAGE("a.webp"), "RIFF1234WAVE", "a.webp: this is not a WebP"},
    {"/validation/image/empty", IMAGE("a.bmp"), "", "a.bmp: this is not a BMP"},
    {"/validation/image/other-extension", IMAGE("a.ti"), "II", "a.ti: an image's name"},
};

static json_t *parse(const char *text)
{
    g_autofree char *quoted = g_strdelimit(g_strdup(text), "'", '"');
    json_t *value = json_loads(quoted, 0, NULL);
    g_assert_nonnull(value);
    return value;
}

static void test_content(const void *data)
{
    const struct content_case *c = data;
    g_autofree char *content = g_base64_encode((const guchar *)c->content, strlen(c->content));
    g_autoptr(json_t) tasks = json_pack("[o]", parse(c->task));
    g_autoptr(json_t) records =
        json_pack("[{ss si ss}]", "event", "validation", "task", 0, "content", content);
    g_autoptr(GPtrArray) failures = gr_validation_judge(tasks, records, NULL);
    g_assert_cmpuint(failures->len, ==, c->said != NULL);
    if (!c->said)
        return;
    g_autofree char *text = gr_task_failure_text(failures->pdata[0]);
    g_autofree char *start = g_strndup(text, strlen(c->said));
    g_assert_cmpstr(start, ==, c->said);
}

static void test_order(void)
{
    g_autoptr(json_t) tasks = parse("[{'kind':'syntax','title':'a'},{'kind':'syntax','stops':true},"
                                    "{'kind':'import','title':'c','stops':true},{'kind':'html'}]");
    g_autoptr(json_t) records = parse("[{'event':'validation','task':0,'problem':'no'},"
                                      "{'event':'validation','task':1},"
                                      "{'event':'validation','task':3,'problem':'no'},"
                                      "{'event':'validation','task':0},"
                                      "{'event':'validation','task':2,'problem':'no'}]");
    g_autoptr(GPtrArray) failures = gr_validation_judge(tasks, records, NULL);
    g_assert_cmpuint(failures->len, ==, 2);
    g_assert_cmpstr(((GrTaskFailure *)failures->pdata[0])->title, ==, "a");
    g_assert_cmpstr(((GrTaskFailure *)failures->pdata[1])->title, ==, "c");
}

static void test_missing_library(void)
{
    g_autoptr(json_t) tasks = parse("[{'kind':'html'}]");
    g_autoptr(json_t) records = parse("[{'event':'validation','task':0,'lacks_library':true}]");
    g_autoptr(GError) error = NULL;
    g_assert_null(gr_validation_judge(tasks, records, &error));
    g_assert_error(error, GR_ERROR, GR_ERROR_TOOLCHAIN);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_test_add_data_func(cases[i].path, &cases[i], test_content);
    g_test_add_func("/validation/first-record-counts-until-a-stop", test_order);
    g_test_add_func("/validation/no-html5lib-is-not-graded", test_missing_library);
    return g_test_run();
}
