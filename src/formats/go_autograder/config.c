#include "formats/go_autograder/config.h"

#include <math.h>
#include <string.h>

#define MAX_DURATION_MS 9223372036854.0

GrConfig *gr_go_config_parse(GBytes *text, GError **error)
{
    size_t size = 0;
    char *data = g_bytes_unref_to_data(g_bytes_ref(text), &size);
    g_autoptr(GBytes) bare = g_bytes_new_take(data, size);
    bool in_string = false;
    /* Spaces take a comment's place, so that errors name the right line. */
    for (size_t i = 0; i + 1 < size; i++) {
        if (in_string && data[i] == '\\')
            i++;
        else if (data[i] == '"')
            in_string = !in_string;
        else if (!in_string && data[i] == '/' && data[i + 1] == '/')
            for (; i < size && data[i] != '\n' && data[i] != '\r'; i++)
                data[i] = ' ';
    }
    return gr_config_parse(GR_GO_AUTOGRADER_CONFIG, bare, GR_SYNTAX_JSON, error);
}

const GrNode *gr_go_config_get(const GrNode *node, const char *key)
{
    const char *found = key, *spelling = NULL;
    json_t *value = NULL;
    json_object_foreach (gr_node_json(node), spelling, value) {
        if (g_ascii_strcasecmp(spelling, key) == 0 && !json_is_null(value))
            found = spelling;
    }
    return gr_node_get(node, found);
}

static const struct {
    const char *name;
    double ms;
} units[] = {{"ns", 1e-6}, {"us", 1e-3}, {"\u00b5s", 1e-3}, {"\u03bcs", 1e-3},
             {"ms", 1},    {"s", 1e3},   {"m", 6e4},        {"h", 3.6e6}};

/* Adds one number and its unit to `*ms`. */
static bool take_term(const char **at, double *ms)
{
    g_autofree char *number = g_strndup(*at, strspn(*at, G_CSET_DIGITS "."));
    *at += strlen(number);
    g_autofree char *unit = g_strndup(*at, strcspn(*at, G_CSET_DIGITS "."));
    *at += strlen(unit);
    char *end = NULL;
    double value = g_ascii_strtod(number, &end);
    for (size_t i = 0; *number && !*end && i < G_N_ELEMENTS(units); i++) {
        if (g_str_equal(unit, units[i].name)) {
            *ms += value * units[i].ms;
            return *ms <= MAX_DURATION_MS;
        }
    }
    return false;
}

bool gr_go_config_timeout(const GrNode *node, gint64 *ms, GError **error)
{
    const char *text = "";
    if (!gr_node_text(node, &text, error))
        return false;
    if (!*text)
        return true;
    const char *at = text + (*text == '-' || *text == '+');
    double total = 0;
    bool is_sound = g_str_equal(at, "0");
    if (!is_sound) {
        do
            is_sound = take_term(&at, &total);
        while (is_sound && *at);
    }
    if (!is_sound)
        return gr_node_fail(node, error, "'%s' is not a Go duration such as 90s, 1m30s or 500ms",
                            text);
    *ms = *text == '-' ? 0 : (gint64)ceil(total);
    return true;
}
