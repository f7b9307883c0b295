#include "base/list.h"
#include "sandbox/sandbox.h"

static GPtrArray *run_copies(const GrSandboxSpec *spec, GrCommand command, guint copies, bool *many)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GrSandboxHost) host = gr_sandbox_host_new(&(GrSandboxOptions){0}, &error);
    g_autoptr(GrSandbox) sandbox = gr_sandbox_start(host, spec, &error);
    g_assert_no_error(error);
    *many = gr_sandbox_has_many_users(sandbox);
    command.patience = 5;
    GPtrArray *runs = gr_sandbox_run_copies(sandbox, &command, copies, &error);
    g_assert_no_error(error);
    return runs;
}

static const struct root_case {
    const char *path, *command;
    bool as_root, needs_many_users;
} root_cases[] = {
    {"/root/is-root", "test $(id -un):$HOME:$(pwd -P) = root:/root:/autograder", true},
    {"/root/writes-its-own-folders", "mkdir /data && touch x /root/x /etc/x /gradus/work/y && ls y",
     true},
    {"/root/cannot-write-the-system", "! touch /usr/x && ! touch /etc/login.defs", true},
    {"/root/cannot-mount", "! mount -t tmpfs x /mnt && ! umount /tmp && ! ls /proc/1/cwd/", true},
    {"/root/adds-a-user",
     "adduser --disabled-password --gecos '' ann && useradd -m bo && touch f && chown ann: f && "
     "test $(runuser -u ann -- id -un):$(su bo -c 'id -un') = ann:bo",
     true, true},
    {"/root/keeps-a-key",
     "echo > key && chmod 600 key && su student -c '! cat key && echo >/dev/stdout'", true, true},
    {"/root/student-has-no-capability", "grep -q 'CapEff:.0*$' /proc/self/status && touch $HOME/x"},
    {"/root/student-is-apart", "test $(id -un) = student && ! touch x", false, true},
};

static void test_root(const void *data)
{
    const struct root_case *c = data;
    GrSandboxSpec spec = {.workspace_alias = "/autograder",
                          .has_root = true,
                          .users = (const char *const[]){"student", NULL}};
    GrCommand command = {.text = c->command, .limits = gr_limits_default(), .as_root = c->as_root};
    bool many;
    g_autoptr(GPtrArray) runs = run_copies(&spec, command, 1, &many);
    const GrRun *run = runs->pdata[0];
    g_test_message("%s", (const char *)g_bytes_get_data(run->err, NULL));
    g_assert_cmpint(gr_run_succeeded(run), ==, many || !c->needs_many_users);
}

static void test_promised_paths(void)
{
    g_autoptr(GrTree) exposed = gr_tree_new();
    g_autoptr(GrSpool) spool = gr_spool_new(NULL);
    g_autoptr(GBytes) content = g_bytes_new_static("text", 4);
    g_assert_true(gr_tree_add_bytes(exposed, "given", spool, content, NULL));
    GrCommand command = {.text =
                             "cp /exercise/given /model && ! touch /exercise/x && ! touch /x && "
                             "test $(pwd -P):$(cat /model/given) = /submission/user:text",
                         .limits = gr_limits_default()};
    GrSandboxSpec spec = {.exposed = exposed,
                          .workspace_alias = "/submission/user",
                          .exposed_alias = "/exercise",
                          .writable_folders = (const char *const[]){"/model", NULL}};
    bool many;
    g_autoptr(GPtrArray) runs = run_copies(&spec, command, 1, &many);
    g_assert_true(gr_run_succeeded(runs->pdata[0]));

    command.text = "head -c 2M /dev/zero >/model/big";
    command.limits.disk_bytes = 1 << 20;
    g_autoptr(GPtrArray) filling = run_copies(&spec, command, 1, &many);
    g_assert_cmpint(((GrRun *)filling->pdata[0])->end, ==, GR_END_DISK);
}

static void test_copies(void)
{
    /* Each waits for all three to have started; then one floods, one hangs and one ends. */
    GrCommand command = {.text =
                             "touch up.$$; until [ $(ls up.* | wc -l) = 3 ]; do sleep 0.01; done; "
                             "mkdir a && exec head -c 17M /dev/zero; mkdir b && sleep 60; exit 7",
                         .limits = gr_limits_default()};
    command.limits.time_ms = 2000;
    bool many;
    g_autoptr(GPtrArray) runs = run_copies(&(GrSandboxSpec){0}, command, 3, &many);
    guint ends = 0;
    GR_EACH (const GrRun, run, runs)
        ends |= 1U << run->end;
    g_assert_cmphex(ends, ==, 1U << GR_END_OUTPUT | 1U << GR_END_TIME | 1U << GR_END_EXITED);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(root_cases); i++)
        g_test_add_data_func(root_cases[i].path, &root_cases[i], test_root);
    g_test_add_func("/copies/each-has-its-own-end", test_copies);
    g_test_add_func("/paths/are-as-promised", test_promised_paths);
    return g_test_run();
}
