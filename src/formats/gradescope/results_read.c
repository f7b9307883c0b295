/* From results.json to a result. */
#include "base/config.h"
#include "base/text.h"
#include "formats/gradescope/results.h"

#include <string.h>

#define MAX_POINTS 1e12

enum {
    MAX_OUTPUT_BYTES = 262144,
    MAX_ALL_OUTPUT_BYTES = 2097152,
    MAX_NAME_CHARACTERS = 300,
};

const char *const gr_gradescope_visibilities[] = {"visible", "after_due_date", "after_published",
                                                  "hidden", NULL};
const char *const gr_gradescope_text_formats[] = {"text", "html", "simple_format",
                                                  "md",   "ansi", NULL};

typedef struct {
    int visibility, output_format, name_format;
} Style;

/* Scripts quote what students print. Broken UTF-8, NUL and half a surrogate pair cost no grade. */
static char *repair(GBytes *bytes)
{
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    g_autofree char *valid = g_utf8_make_valid(size > 0 ? data : "", (gssize)size);
    g_autoptr(GRegex) unfit =
        g_regex_new("\\\\(?:(?:\\\\|ud[89ab]..\\\\ud[c-f]..)(*SKIP)(*F)|u0000|ud[89a-f]..)",
                    G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    const char *text = g_str_has_prefix(valid, "\ufeff") ? valid + strlen("\ufeff") : valid;
    char *repaired = g_regex_replace_literal(unfit, text, -1, 0, "\\ufffd", 0, NULL);
    return repaired ? repaired : g_strdup(text);
}

/* Shell scripts quote numbers, and leave labels bare. */
static void loosen(json_t *object, size_t max_output_bytes)
{
    static const char *const scores[] = {"score", "max_score"};
    static const char *const texts[] = {"name", "number", "output"};
    for (size_t i = 0; i < G_N_ELEMENTS(scores); i++) {
        const char *text = json_string_value(json_object_get(object, scores[i]));
        g_autoptr(json_t) number = text ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
        if (json_is_number(number))
            json_object_set(object, scores[i], number);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        const json_t *value = json_object_get(object, texts[i]);
        g_autofree char *text =
            json_is_number(value) ? gr_text_number(json_number_value(value), 9) : NULL;
        if (text)
            json_object_set_new(object, texts[i], json_string(text));
    }
    const json_t *output = json_object_get(object, "output");
    if (json_string_length(output) <= max_output_bytes)
        return;
    g_autoptr(GBytes) bytes = gr_bytes_from_text(json_string_value(output));
    g_autofree char *excerpt = gr_text_excerpt(bytes, max_output_bytes, max_output_bytes);
    json_object_set_new(object, "output", json_string(excerpt));
}

static GrConfig *parse(GBytes *bytes, GError **error)
{
    g_autofree char *text = repair(bytes);
    g_autoptr(json_t) root = json_loads(text, 0, NULL);
    /* JSON allows integers beyond 64 bits. */
    if (!root)
        root = json_loads(text, JSON_DECODE_INT_AS_REAL, NULL);
    const json_t *tests = json_object_get(root, "tests");
    size_t share = MAX_ALL_OUTPUT_BYTES / MAX(json_array_size(tests), 1);
    for (size_t i = 0; i < json_array_size(tests); i++)
        loosen(json_array_get(tests, i), CLAMP(share, 1024, MAX_OUTPUT_BYTES));
    loosen(root, MAX_OUTPUT_BYTES);
    g_autofree char *tidy = root ? json_dumps(root, JSON_COMPACT) : NULL;
    g_autoptr(GBytes) document = gr_bytes_from_text(tidy ? tidy : text);
    return gr_config_parse("results.json", document, GR_SYNTAX_JSON, error);
}

static bool read_visibility(const GrNode *map, const char *key, int *out, GError **error)
{
    return gr_node_choice(gr_node_get(map, key), gr_gradescope_visibilities, out, error);
}

static bool read_format(const GrNode *map, const char *key, int *out, GError **error)
{
    return gr_node_choice(gr_node_get(map, key), gr_gradescope_text_formats, out, error);
}

static bool read_points(const GrNode *map, const char *key, double *out, GError **error)
{
    return gr_node_number(gr_node_get(map, key), -MAX_POINTS, MAX_POINTS, out, error);
}

static bool read_output(const GrNode *map, int format, GrFeedback *feedback, GError **error)
{
    const char *output = "";
    if (!read_format(map, "output_format", &format, error) ||
        !gr_node_text(gr_node_get(map, "output"), &output, error))
        return false;
    if (*output)
        gr_feedback_add_formatted(feedback, "Output", output, (GrTextFormat)format);
    return true;
}

/* What the writer needs to give `map` back. It would make up those of `optional` that are absent.
 */
static json_t *keep(const GrNode *map, const char *const *optional)
{
    static const char *const in_model[] = {"score", "max_score",       "output",
                                           "tests", "adjustment_test", GR_EXTRA_STAFF_ONLY};
    json_t *kept = json_deep_copy(gr_node_json(map));
    for (size_t i = 0; i < G_N_ELEMENTS(in_model); i++)
        json_object_del(kept, in_model[i]);
    for (; *optional; optional++) {
        if (!gr_node_is_set(gr_node_get(map, *optional)))
            json_object_set_new(kept, *optional, json_null());
    }
    json_t *data = json_object_get(kept, "extra_data");
    if (data)
        json_object_set_new(kept, GR_EXTRA_STAFF_ONLY, json_pack("{sO}", "extra_data", data));
    json_object_del(kept, "extra_data");
    return json_pack("{so}", GR_GRADESCOPE_NAME, kept);
}

static char *read_name(const GrNode *test, size_t index, int format, GError **error)
{
    const char *name = "", *number = NULL;
    if (!gr_node_text(gr_node_get(test, "name"), &name, error) ||
        !gr_node_text(gr_node_get(test, "number"), &number, error) ||
        !read_format(test, "name_format", &format, error))
        return NULL;
    g_autofree char *plain = gr_markup_to_text(name, (GrTextFormat)format);
    if (*plain)
        return g_utf8_substring(plain, 0, MIN(g_utf8_strlen(plain, -1), MAX_NAME_CHARACTERS));
    return number && *number ? g_strconcat("Test ", number, NULL)
                             : g_strdup_printf("Test %zu", index + 1);
}

static bool is_scored(const GrNode *test)
{
    return gr_node_is_set(gr_node_get(test, "score")) ||
           gr_node_is_set(gr_node_get(test, "max_score"));
}

static GrRow *read_row(const GrNode *test, size_t index, Style style, GError **error)
{
    static const char *const statuses[] = {"passed", "failed", NULL};
    static const char *const optional[] = {"name",   "score",      "max_score",
                                           "status", "visibility", NULL};
    if (!gr_node_require(test, error) || !gr_node_check_map(test, NULL, error))
        return NULL;
    g_autofree char *name = read_name(test, index, style.name_format, error);
    g_autoptr(GrRow) row = name ? gr_row_new(name) : NULL;
    int has_failed = 0;
    if (!row || !read_points(test, "score", &row->score, error) ||
        !read_points(test, "max_score", &row->max_score, error) ||
        !read_visibility(test, "visibility", &style.visibility, error) ||
        !read_output(test, style.output_format, &row->feedback, error) ||
        (!is_scored(test) &&
         !gr_node_choice(gr_node_get(test, "status"), statuses, &has_failed, error)))
        return NULL;
    GrStatus short_of_passing = row->score > 0 ? GR_STATUS_PARTIAL : GR_STATUS_FAIL;
    row->status = row->score >= row->max_score && !has_failed ? GR_STATUS_PASS : short_of_passing;
    row->visibility = (GrVisibility)style.visibility;
    row->trust = GR_TRUST_TRUSTED;
    row->extra = keep(test, optional);
    return g_steal_pointer(&row);
}

static bool read_rows(GrResult *result, const GrNode *root, GError **error)
{
    const GrNode *tests = gr_node_get(root, "tests"), *score = gr_node_get(root, "score");
    Style style = {GR_VISIBLE, GR_FORMAT_TEXT, GR_FORMAT_TEXT};
    if (!gr_node_check_list(tests, error) ||
        !read_visibility(root, "visibility", &style.visibility, error) ||
        !read_format(root, "test_output_format", &style.output_format, error) ||
        !read_format(root, "test_name_format", &style.name_format, error))
        return false;
    bool has_score = gr_node_is_set(score);
    for (size_t i = 0; i < gr_node_length(tests); i++) {
        GrRow *row = read_row(gr_node_at(tests, i), i, style, error);
        if (!row)
            return false;
        g_ptr_array_add(result->rows, row);
        result->score += row->score;
        result->max_score += row->max_score;
        has_score |= is_scored(gr_node_at(tests, i));
    }
    return has_score || gr_node_fail(score, error, "is needed when no test has a score");
}

GrResult *gr_gradescope_parse_results(const GrAssignment *assignment,
                                      const GrSubmission *submission, GBytes *text, GError **error)
{
    g_autoptr(GrConfig) config = parse(text, error);
    if (!config)
        return NULL;
    const GrNode *root = gr_config_root(config);
    g_autoptr(GrResult) result = gr_result_new(assignment->name, submission->name);
    if (!gr_node_require(root, error) || !gr_node_check_map(root, NULL, error) ||
        !read_rows(result, root, error) || !read_points(root, "score", &result->score, error) ||
        !read_output(root, GR_FORMAT_HTML_LINES, &result->feedback, error))
        return NULL;
    result->trust = GR_TRUST_TRUSTED;
    json_object_update_new(result->extra, keep(root, (const char *const[]){"score", NULL}));
    return g_steal_pointer(&result);
}

void gr_gradescope_add_log(GrResult *result, const GrCapture *log)
{
    if (!log->content) {
        gr_notices_add(result->notices, "results/stdout %s", log->problem)->staff_only = true;
        return;
    }
    if (g_bytes_get_size(log->content) == 0)
        return;
    const json_t *kept = json_object_get(result->extra, GR_GRADESCOPE_NAME);
    const char *wanted = json_string_value(json_object_get(kept, "stdout_visibility"));
    GrDetail *detail =
        gr_feedback_add_bytes(&result->feedback, GR_GRADESCOPE_LOG_TITLE, log->content);
    detail->visibility = GR_VISIBLE;
    while (detail->visibility < GR_HIDDEN &&
           g_strcmp0(gr_gradescope_visibilities[detail->visibility], wanted) != 0)
        detail->visibility++;
    detail->staff_only = detail->visibility == GR_HIDDEN;
}
