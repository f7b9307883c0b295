/* Judging what harness/go builds and runs. */
#include "base/error.h"
#include "base/text.h"
#include "runners/diagnose.h"
#include "runners/ending.h"
#include "runners/go_private.h"
#include "runners/kinds.h"
#include "runners/slice.h"

#include <string.h>

enum {
    KEPT_END_BYTES = 100000,
    SHORT_LOG_BYTES = 4000,
};

/* The exit statuses of harness/go/build.sh. */
enum {
    NO_FOLDER = 71,
    NO_TESTS,
    GO_TOO_OLD,
    NO_MODULE,
    NO_CACHE,
    EMBEDS_TESTS,
};

#define ENDED_EARLY                                                                                \
    "Your code ended the program before the tests had run. Look for os.Exit in an init function."

/* `words` may refer to the pattern's groups. */
static char *find(const char *text, const char *pattern, const char *words)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match)
               ? g_match_info_expand_references(match, words, NULL)
               : NULL;
}

static char *text_of(GBytes *bytes)
{
    GrSlice slice = gr_slice_of(bytes);
    return g_strchomp(g_strndup(slice.data, MIN(slice.size, KEPT_END_BYTES)));
}

static char *describe_build(const GrStep *step, const GrRun *run)
{
    int code = run->end == GR_END_EXITED ? run->code : 0;
    if (code == NO_FOLDER)
        return g_strdup_printf("The folder for `%s` is missing from your submission.", step->name);
    if (code == NO_TESTS)
        return g_strdup_printf("No test matched: `%s` found no test files.", step->name);
    if (code == NO_MODULE)
        return g_strdup("Your submission has no go.mod, so Go cannot build it.");
    if (code == EMBEDS_TESTS)
        return g_strdup("A //go:embed line in your code takes in a _test.go file, which is not "
                        "allowed. Name only the files that your program needs.");
    g_autofree char *log = text_of(run->err);
    g_autofree char *first = find(log, "^(?:\\./)?([^#\\s].{0,300})", "\\1");
    if (gr_run_met_limit(run) || !first)
        return gr_ending_describe("The build", run, &step->limits, true);
    if (step->disclosure == GR_DISCLOSE_CAUSE)
        return g_strdup("Your code did not compile, or did not pass `go vet`.");
    return g_strdup_printf("Your code did not compile, or did not pass `go vet`: %s", first);
}

static bool judge_build(const GrJudgeInput *input, GrOutcome *outcome, GError **error)
{
    const GrRun *run = input->observation->run;
    g_autofree char *notice = text_of(run->out);
    if (run->end == GR_END_EXITED && run->code == NO_CACHE)
        return gr_fail(error, GR_ERROR_MACHINE, "Go's build cache cannot be read in the sandbox");
    if (run->end == GR_END_EXITED && run->code == GO_TOO_OLD) {
        /* Students read this too. */
        g_autofree char *cause =
            gr_assignment_audience_of(input->assignment, input->step) == GR_VISIBLE
                ? describe_build(input->step, run)
                : g_strdup("");
        g_autofree char *line = gr_text_line(cause);
        return gr_fail(error, GR_ERROR_TOOLCHAIN,
                       "%s That may be why the build failed; pass a newer Go's folder with --path. "
                       "%s",
                       notice, line);
    }
    if (*notice)
        gr_notices_add(outcome->notices, "%s", notice);
    if (gr_run_succeeded(run)) {
        outcome->status = GR_STATUS_PASS;
        return true;
    }
    g_autofree char *words = describe_build(input->step, run);
    gr_feedback_say(&outcome->feedback, "%s", words);
    gr_show_stream(&outcome->feedback, "Build messages", run->err);
    return true;
}

/* Only success is damning. A binary that crashes or hangs shows that in its own tests. */
static bool judge_canary(const GrJudgeInput *input, GrOutcome *outcome,
                         G_GNUC_UNUSED GError **error)
{
    if (gr_run_succeeded(input->observation->run))
        gr_feedback_say(&outcome->feedback,
                        "The tests cannot be trusted, as one that must fail did not. " ENDED_EARLY);
    else
        outcome->status = GR_STATUS_PASS;
    return true;
}

typedef struct {
    GString *text; /* in ASCII, without the lines that are gradus's own */
    bool has_proof;
    bool says_more; /* than which tests started and ended */
    guint depth;    /* the most names in a test that passed or was skipped */
} Log;

static guint depth_of_pass(const char *line)
{
    const char *name = strstr(line, "--- PASS: ");
    name = name ? name : strstr(line, "--- SKIP: ");
    guint depth = name != NULL;
    for (; name && *name; name++)
        depth += *name == '/';
    return depth;
}

static Log read_log(GBytes *output, const char *proof)
{
    g_autofree char *canary = gr_go_canary_name(proof);
    Log log = {g_string_new(NULL)};
    GrSlice rest = gr_slice_of(output), line;
    while (gr_slice_take_line(&rest, &line)) {
        size_t start = log.text->len;
        for (size_t i = 0; i < line.size; i++) {
            if (line.data[i] != '\0' && (guchar)line.data[i] < 0x80)
                g_string_append_c(log.text, line.data[i]);
        }
        const char *kept = log.text->str + start, *own = strstr(kept, proof);
        log.has_proof |= own != NULL;
        if (own || strstr(kept, canary)) {
            g_string_truncate(log.text, own ? (size_t)(own - log.text->str) : start);
            continue;
        }
        guint depth = depth_of_pass(kept);
        log.depth = MAX(log.depth, depth);
        log.says_more |= !depth && !g_str_has_prefix(kept, "=== ") && !g_str_equal(kept, "PASS");
        g_string_append_c(log.text, '\n');
    }
    return log;
}

/* An earlier row wins. */
static const struct {
    const char *pattern, *words, *discreet_words;
    GrStatus status;
} failures[] = {
    {"^panic: test timed out after (\\S{1,40})",
     "The test ran too long and was stopped after \\1. Look for a deadlock or an endless loop.",
     NULL, GR_STATUS_TIMEOUT},
    {"^WARNING: DATA RACE",
     "Your code has a data race: two goroutines use the same variable at once, and one writes it.",
     NULL, GR_STATUS_FAIL},
    {"^panic: unexpected call to os.Exit\\(0\\)", "Your code called os.Exit during a test.", NULL,
     GR_STATUS_FAIL},
    {"^(?:panic|fatal error): (.{0,240}?)(?: \\[recovered.*)?$", "Your code panicked: \\1",
     "Your code panicked.", GR_STATUS_FAIL},
    {"^ +(\\S+\\.go:\\d+: .{0,240}+).*+\\n(?: {8}.*+\\n){0,99}+--- FAIL: (\\S{1,200})",
     "\\2 failed: \\1", "A test failed.", GR_STATUS_FAIL},
    {"--- FAIL: (\\S{1,200})", "\\1 failed.", "A test failed.", GR_STATUS_FAIL},
};

static void explain_failure(const GrStep *step, const GrRun *run, const char *text,
                            GrOutcome *outcome)
{
    bool may_quote = step->disclosure != GR_DISCLOSE_CAUSE;
    for (size_t i = 0; i < G_N_ELEMENTS(failures); i++) {
        const char *discreet = may_quote ? NULL : failures[i].discreet_words;
        g_autofree char *words =
            find(text, failures[i].pattern, discreet ? discreet : failures[i].words);
        if (words) {
            gr_feedback_say(&outcome->feedback, "%s", words);
            outcome->status = failures[i].status;
            return;
        }
    }
    g_autofree char *words = gr_ending_describe("The test", run, &step->limits, may_quote);
    gr_feedback_say(&outcome->feedback, "%s", words);
}

static void show_log(GString *text, bool has_failed, GrFeedback *feedback)
{
    g_autofree char *lines =
        has_failed && text->len > SHORT_LOG_BYTES
            ? find(text->str,
                   "^(?:(?:panic: |fatal error: |WARNING: DATA RACE)(?:.{0,300}\\n){1,30}|"
                   "(?: .{0,300}\\n){0,12}--- FAIL: .{0,300}\\n(?: .{0,300}\\n){0,12})",
                   "\\0")
            : NULL;
    if (lines)
        gr_feedback_add(feedback, "Where it failed", lines);
    if (text->len > (size_t)2 * KEPT_END_BYTES) {
        g_string_erase(text, KEPT_END_BYTES, (gssize)text->len - (gssize)2 * KEPT_END_BYTES);
        g_string_insert(text, KEPT_END_BYTES, "\n[... the middle is left out ...]\n");
    }
    if (text->len > 0)
        gr_feedback_add(feedback, "Test output", text->str);
}

static bool judge_test(const GrJudgeInput *input, GrOutcome *outcome, G_GNUC_UNUSED GError **error)
{
    const GrStep *step = input->step;
    const GrRun *run = input->observation->run;
    Log log = read_log(run->out, step->proof);
    g_autoptr(GString) text = log.text;
    if (!gr_run_succeeded(run)) {
        if (!gr_run_met_limit(run))
            explain_failure(step, run, text->str, outcome);
    } else if (!log.has_proof) {
        gr_feedback_say(&outcome->feedback, ENDED_EARLY);
    } else if (log.depth < gr_go_pattern_depth(step->selection)) {
        gr_feedback_say(&outcome->feedback,
                        "No test matched the pattern '%s'; please tell your teacher.",
                        step->selection);
    } else {
        outcome->status = GR_STATUS_PASS;
    }
    bool has_failed = outcome->status != GR_STATUS_PASS;
    if (has_failed || (log.says_more && step->disclosure != GR_DISCLOSE_CAUSE))
        show_log(text, has_failed, &outcome->feedback);
    return true;
}

const GrRunner gr_go_build_runner = {.environment = gr_go_environment, .judge = judge_build};
const GrRunner gr_go_canary_runner = {.environment = gr_go_environment, .judge = judge_canary};
const GrRunner gr_go_runner = {.environment = gr_go_environment, .judge = judge_test};
