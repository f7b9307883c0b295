#include "intake/remote.h"

static const struct remote_case {
    const char *path, *argument;
    const char *shown, *name, *ref; /* all NULL when it is refused */
} cases[] = {
    {"/remote/https", "https://git.example/c/ann.git", "https://git.example/c/ann.git", "ann"},
    {"/remote/ref", "https://git.example/ann/#fix/1", "https://git.example/ann/", "ann", "fix/1"},
    {"/remote/token", "https://secret@git.example/ann", "https://git.example/ann", "ann"},
    {"/remote/raw-password", "https://u:se#c/r@t@git.example/ann#v1", "https://git.example/ann",
     "ann", "v1"},
    {"/remote/query", "https://git.example/ann.git?token=secret", "https://git.example/ann.git",
     "ann"},
    {"/remote/at-sign-in-path", "ssh://git.example:22/a@b.git", "ssh://git.example:22/a@b.git",
     "a@b"},
    {"/remote/scp", "git@git.example:ann.git#main", "git@git.example:ann.git", "ann", "main"},
    {"/remote/refuses/protocol", "ftp://git.example/ann.git"},
    {"/remote/refuses/helper", "ext::ann.git"},
    {"/remote/refuses/option-as-url", "-u@git.example:ann.git"},
    {"/remote/refuses/option-as-ref", "https://git.example/ann#--help"},
    {"/remote/refuses/refspec", "https://git.example/ann#a:b"},
    {"/remote/refuses/empty-ref", "https://git.example/ann#"},
};

static void test_parse(const void *data)
{
    const struct remote_case *c = data;
    g_assert_true(gr_remote_is_meant(c->argument));
    g_autoptr(GrRemote) remote = gr_remote_parse(c->argument, NULL);
    g_autofree char *shown = remote ? gr_remote_redact(remote->url) : NULL;
    g_autofree char *name = remote ? gr_remote_name(remote) : NULL;
    g_assert_cmpstr(shown, ==, c->shown);
    g_assert_cmpstr(name, ==, c->name);
    g_assert_cmpstr(remote ? remote->ref : NULL, ==, c->ref);
}

static void test_paths_are_not_urls(void)
{
    g_assert_false(gr_remote_is_meant("class/ann@uni.example:2"));
    g_assert_false(gr_remote_is_meant("lab:2"));
    g_assert_false(gr_remote_is_meant("no-such-folder#main"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_test_add_data_func(cases[i].path, &cases[i], test_parse);
    g_test_add_func("/remote/paths-are-not-urls", test_paths_are_not_urls);
    return g_test_run();
}
