#include "base/config.h"
#include "formats/graderutils/tracebacks.h"

#define FRAMES "Traceback (most recent call last):\n  File \"a.py\", line 1\n    f()\n"
#define KEY FRAMES "KeyError: 'a' [cut] b\n"
#define HIDE(name, more) "[{\"class_name\": \"" name "\", \"hide_tracebacks\": true" more "}]"

static const struct format_case {
    const char *path, *rules, *text, *brief, *full;
} cases[] = {
    {"/tracebacks/other-class-stays", HIDE("ValueError", ""), KEY, KEY, KEY},
    {"/tracebacks/start-of-name", HIDE("Key", ""), KEY, "KeyError: 'a' [cut] b\n"},
    {"/tracebacks/short-only", HIDE("*", ", \"hide_tracebacks_short_only\": true"), KEY,
     "KeyError: 'a' [cut] b\n", KEY},
    {"/tracebacks/replacement-and-sentinel",
     HIDE("*", ", \"hide_tracebacks_replacement\": \"Hint:\", \"remove_sentinel\": \"[cut]\""), KEY,
     "Hint: b\n"},
    {"/tracebacks/absent-sentinel", HIDE("*", ", \"remove_sentinel\": \"#\""), KEY,
     "KeyError: 'a' [cut] b\n"},
    {"/tracebacks/chained", HIDE("OSError", ""), KEY "\nThen:\n\n" FRAMES "OSError\n",
     KEY "\nThen:\n\nOSError\n"},
    {"/tracebacks/cut-off", HIDE("*", ""), FRAMES, ""},
};

static void test_format(const void *data)
{
    const struct format_case *c = data;
    g_autoptr(json_t) rules = json_loads(c->rules, 0, NULL);
    g_autofree char *brief = gr_tracebacks_format(c->text, rules, false);
    g_autofree char *full = gr_tracebacks_format(c->text, rules, true);
    g_assert_nonnull(rules);
    g_assert_cmpstr(brief, ==, c->brief);
    g_assert_cmpstr(full, ==, c->full ? c->full : c->brief);
}

static void test_cause(void)
{
    g_autofree char *cause = gr_tracebacks_cause(KEY "\nThen:\n\n" FRAMES "OSError: x\ny\n");
    g_assert_cmpstr(cause, ==, "OSError: x");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_test_add_data_func(cases[i].path, &cases[i], test_format);
    g_test_add_func("/tracebacks/cause-is-the-last-exception", test_cause);
    return g_test_run();
}
