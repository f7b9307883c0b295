#include "base/error.h"
#include "base/quantity.h"
#include "engine/attempt.h"
#include "engine/companion.h"
#include "runners/ending.h"

#include <sched.h>

/* Runs each connection's first line as a shell command, and answers with its output. */
static const char server[] =
    "python3 -IS -c '\n"
    "import os, socket\n"
    "listener = socket.socket(socket.AF_UNIX)\n"
    "listener.bind(\"" GR_PATH_LINK "/shell\")\n"
    "listener.listen()\n"
    "if os.fork(): os._exit(0)\n"
    "for fd in 1, 2: os.dup2(os.open(os.devnull, os.O_WRONLY), fd)\n"
    "while True:\n"
    "    with listener.accept()[0] as client:\n"
    "        client.send(os.popen(client.makefile().readline()).read().encode())'";

/* `there COMMAND` runs it in the companion, and `restart` prints the supervisor's answer. */
static const char client[] = "ask() { python3 -IS -c '\n"
                             "import socket, sys\n"
                             "server = socket.socket(socket.AF_UNIX)\n"
                             "server.connect(sys.argv[1])\n"
                             "if sys.argv[2:]: server.send(sys.argv[2].encode() + b\"\\n\")\n"
                             "print(server.recv(4096).decode(), end=\"\")' \"$@\"; }\n"
                             "there() { ask " GR_PATH_LINK "/shell \"$1\"; }\n"
                             "restart() { ask " GR_PATH_RESTART "; }\n";

typedef struct {
    GrCompanion *companion;
    GrSandboxHost *host;
    GrSandbox *server, *steps;
} Pair;

static void pair_clear(Pair *pair)
{
    g_clear_pointer(&pair->server, gr_sandbox_free);
    g_clear_pointer(&pair->steps, gr_sandbox_free);
    gr_sandbox_host_free(pair->host);
    gr_companion_free(pair->companion);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pair, pair_clear)

static GrTree *tree_of(const char *name)
{
    GrTree *tree = gr_tree_new();
    g_autoptr(GrSpool) spool = gr_spool_new(NULL);
    g_autoptr(GBytes) content = g_bytes_new(name, strlen(name));
    g_assert_true(gr_tree_add_bytes(tree, name, spool, content, NULL));
    return tree;
}

static Pair pair_new(const char *command, bool shares, GrSandboxOptions options)
{
    static const char *const shared[] = {"/generated", NULL};
    GrCompanion *companion = gr_companion_new(command);
    companion->shares_workspace = companion->restarts_on_request = shares;
    companion->shared_folders = shares ? shared : NULL;
    companion->workspace = tree_of("data");
    companion->exposed = tree_of("public");
    companion->limits.memory_bytes = 64 * GR_MIB;
    companion->limits.disk_bytes = 4 * GR_MIB;
    companion->limits.processes = 20;
    return (Pair){companion, gr_sandbox_host_new(&options, NULL)};
}

static bool pair_start(Pair *pair, GError **error)
{
    g_autoptr(GrTree) workspace = tree_of("answer"), exposed = tree_of("secret");
    GrSandboxSpec spec = {.workspace = workspace,
                          .workspace_alias = "/submission/user",
                          .exposed = exposed,
                          .exposed_alias = "/exercise",
                          .writable_folders = (const char *const[]){"/model", "/generated", NULL}};
    pair->server =
        gr_companion_start(pair->companion, pair->host, &(GrPrepared){0}, 10, &spec, error);
    return pair->server && (pair->steps = gr_sandbox_start(pair->host, &spec, error));
}

static GrRun *run_step(Pair *pair, const char *script, gint64 time_ms, double patience)
{
    g_autofree char *text = g_strconcat(client, script, NULL);
    GrCommand command = {.text = text, .limits = gr_limits_default(), .patience = patience};
    command.limits.time_ms = time_ms;
    g_autoptr(GError) error = NULL;
    if (!pair->steps)
        pair_start(pair, &error);
    g_assert_no_error(error);
    GrRun *run = gr_sandbox_run(pair->steps, &command, &error);
    g_assert_no_error(error);
    g_test_message("%s", (const char *)g_bytes_get_data(run->err, NULL));
    return run;
}

static void assert_prints(Pair *pair, const char *script, const char *expected)
{
    g_autoptr(GrRun) run = run_step(pair, script, 30000, 10);
    g_assert_cmpstr(g_bytes_get_data(run->out, NULL), ==, expected);
    g_assert_true(gr_run_succeeded(run));
}

static const struct view_case {
    const char *path;
    bool shares;
    const char *script, *expected;
} view_cases[] = {
    {"/apart/has-its-own-files", false,
     "touch /tmp/t /model/m /generated/g; ls . /exercise; there 'ls . /exercise /model /generated; "
     "test -e /tmp/t || echo none'",
     ".:\nanswer\n\n/exercise:\nsecret\n.:\ndata\n\n/exercise:\npublic\nnone\n"},
    {"/apart/has-its-own-processes", false,
     "sleep 60 >&- 2>&- & there 'cat /proc/[0-9]*/comm | grep -c sleep'; "
     "cat /proc/[0-9]*/comm | grep -c python || true",
     "0\n0\n"},
    {"/apart/is-not-root-and-cannot-be-restarted", false,
     "there 'id -u; mkdir -m 700 d; stat -c %a:%u d'; test ! -e " GR_PATH_RESTART,
     "1000\n700:1000\n"},
    {"/shared/both-write", true,
     "echo a >a; echo g >/generated/g; there 'pwd -P; cat a /generated/g; echo b >b'; "
     "cat b " GR_PATH_WORK "/answer",
     "/submission/user\na\ng\nb\nanswer"},
    {"/shared/links-lead-nowhere", true,
     "for d in . " GR_PATH_WORK " /generated " GR_PATH_LINK "; do "
     "there \"ln -sf /exercise/secret $d/l\"; test -L $d/l && ! cat $d/l && echo no; done",
     "no\nno\nno\nno\n"},
    {"/restart/is-the-steps-alone", true, "there 'ls " GR_PATH_RESTART " || echo none'", "none\n"},
    {"/restart/ends-processes-and-keeps-the-workspace", true,
     "there 'touch kept ~/gone; sleep 60 >&- &'; restart; "
     "there 'ls kept; ls ~; cat /proc/[0-9]*/comm | grep -c sleep'",
     "1kept\n0\n"},
    {"/restart/mends-a-broken-server", true,
     "there 'cd " GR_PATH_LINK "; rm shell; mkdir shell; chmod 0 .; kill -9 $PPID'; "
     "restart; there 'echo back'",
     "1back\n"},
};

static void test_view(const void *data)
{
    const struct view_case *c = data;
    g_auto(Pair) pair = pair_new(server, c->shares, (GrSandboxOptions){0});
    assert_prints(&pair, c->script, c->expected);
}

static const struct limit_case {
    const char *path, *script;
    GrEnd end;
    const char *quoted;
} limit_cases[] = {
    {"/limit/memory", "there 'python3 -c \"import time; x = b\\\"x\\\" * 10**8; time.sleep(60)\"'",
     GR_END_MEMORY, "64 M"},
    {"/limit/processes", "there 'for i in $(seq 40); do sleep 60 & done; wait'", GR_END_PROCESSES,
     "20"},
    {"/limit/disk", "there 'head -c 8M /dev/zero >big'", GR_END_DISK, "4 M"},
    {"/limit/disk-in-a-shared-folder", "head -c 8M /dev/zero >/generated/big", GR_END_DISK, "4 M"},
};

static void test_limit(const void *data)
{
    const struct limit_case *c = data;
    for (int polls = 0; polls < 2; polls++) {
        g_auto(Pair) pair = pair_new(server, true, (GrSandboxOptions){.avoids_cgroups = polls});
        g_autoptr(GrRun) run = run_step(&pair, c->script, 30000, 10);
        g_assert_cmpint(run->end, ==, c->end);
        GrLimits of_step = gr_limits_default();
        g_autofree char *verdict = gr_limit_describe("It", run, &of_step, false);
        g_assert_nonnull(strstr(verdict, c->quoted));
        assert_prints(&pair, "there 'head -c 1M /dev/zero >small && echo back'", "back\n");
    }
}

static void test_phase(void)
{
    g_autoptr(GrAssignment) assignment = gr_assignment_new("served", "test");
    GrPhase *phase = gr_assignment_add_phase(assignment);
    phase->companion = gr_companion_new(server);
    phase->companion->shares_workspace = true;
    g_autofree char *script = g_strconcat(client, "test $(there 'cat answer') = answer", NULL);
    GrStep *step = gr_step_new("asks", script);
    g_ptr_array_add(phase->steps, step);
    gr_assignment_add_unit(assignment, step, 3);
    g_autoptr(GrSubmission) submission = gr_submission_new("ann");
    g_clear_pointer(&submission->files, gr_tree_unref);
    submission->files = tree_of("answer");

    g_autoptr(GError) error = NULL;
    g_autoptr(GrSandboxHost) host = gr_sandbox_host_new(&(GrSandboxOptions){0}, &error);
    g_autoptr(GrToolchain) toolchain = gr_toolchain_probe(assignment, host, &error);
    g_assert_no_error(error);
    GrAttempt attempt = {&(GrGradeRequest){assignment, host}, toolchain, submission, 10};
    g_autoptr(GrResult) result = gr_attempt_run(&attempt, &error);
    g_assert_no_error(error);
    g_assert_cmpfloat(result->score, ==, 3);
}

static void test_failure_to_start(void)
{
    g_auto(Pair) pair = pair_new("echo no such data >&2; exit 1", false, (GrSandboxOptions){0});
    g_autoptr(GError) error = NULL;
    g_assert_false(pair_start(&pair, &error));
    g_assert_error(error, GR_ERROR, GR_ERROR_MACHINE);
    g_assert_true(g_str_has_suffix(error->message, "did not start: no such data"));
}

static void test_no_sandbox(void)
{
    g_auto(Pair) pair = pair_new(server, false, (GrSandboxOptions){.unconfined = true});
    g_autoptr(GError) error = NULL;
    g_assert_false(pair_start(&pair, &error));
    g_assert_error(error, GR_ERROR, GR_ERROR_TOOLCHAIN);
    g_assert_nonnull(strstr(error->message, "--no-sandbox"));
}

static void test_lost_companion(void)
{
    g_auto(Pair) pair = pair_new(server, true, (GrSandboxOptions){0});
    assert_prints(&pair, "there 'echo made >made'", "");
    g_clear_pointer(&pair.server, gr_sandbox_free);
    g_autoptr(GError) error = NULL;
    g_autoptr(GrCapture) made = gr_sandbox_capture(pair.steps, "made", 100, &error);
    g_assert_cmpmem(g_bytes_get_data(made->content, NULL), g_bytes_get_size(made->content),
                    "made\n", 5);
    GrCommand command = {.text = "sleep 60", .limits = gr_limits_default()};
    g_assert_null(gr_sandbox_run(pair.steps, &command, &error));
    g_assert_error(error, GR_ERROR, GR_ERROR_MACHINE);
}

static void *hog(void *is_over)
{
    while (!g_atomic_int_get((int *)is_over))
        continue;
    return NULL;
}

/* The step only sleeps, while the companion competes with other threads for one core. */
static void test_starvation(void)
{
    cpu_set_t all, one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    g_assert_cmpint(sched_getaffinity(0, sizeof all, &all) | sched_setaffinity(0, sizeof one, &one),
                    ==, 0);
    g_auto(Pair) pair = pair_new(server, true, (GrSandboxOptions){0});
    assert_prints(&pair, "there 'for i in 1 2; do (while :; do :; done) >&- & done'", "");
    int is_over = 0;
    GThread *threads[] = {g_thread_new("hog", hog, &is_over), g_thread_new("hog", hog, &is_over)};
    g_autoptr(GrRun) run = run_step(&pair, "sleep 60", 1000, 1.1);
    g_atomic_int_set(&is_over, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        g_thread_join(threads[i]);
    g_assert_cmpint(sched_setaffinity(0, sizeof all, &all), ==, 0);
    g_assert_cmpint(run->end, ==, GR_END_TIME);
    g_assert_true(run->starved);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(view_cases); i++)
        g_test_add_data_func(view_cases[i].path, &view_cases[i], test_view);
    for (size_t i = 0; i < G_N_ELEMENTS(limit_cases); i++)
        g_test_add_data_func(limit_cases[i].path, &limit_cases[i], test_limit);
    g_test_add_func("/phase/is-served", test_phase);
    g_test_add_func("/fault/does-not-start", test_failure_to_start);
    g_test_add_func("/fault/no-sandbox", test_no_sandbox);
    g_test_add_func("/fault/lost-companion", test_lost_companion);
    g_test_add_func("/time/its-wait-for-a-cpu-is-excused", test_starvation);
    return g_test_run();
}
