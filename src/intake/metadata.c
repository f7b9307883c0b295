#include "intake/metadata.h"

#include "base/config.h"
#include "base/datetime.h"
#include "base/file.h"
#include "intake/origin.h"

/* The file holds the whole of the previous results.json, so it can be far larger than a config. */
#define MAX_BYTES ((size_t)256 * 1024 * 1024)

/* These only lead to a notice, so one that cannot be read is passed over. */
static void add_earlier_times(const json_t *previous, GPtrArray *times)
{
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    for (size_t i = 0; i < json_array_size(previous); i++) {
        const char *text =
            json_string_value(json_object_get(json_array_get(previous, i), "submission_time"));
        GDateTime *time = text ? gr_time_parse(text, utc, NULL) : NULL;
        if (time)
            g_ptr_array_add(times, time);
    }
}

static GrConfig *load(const char *path, GPtrArray *earlier_times, GError **error)
{
    g_autoptr(GBytes) text = gr_file_read(path, MAX_BYTES, error);
    if (!text)
        return NULL;
    /* Nothing that a student printed last time may keep this submission from being graded. */
    g_autoptr(json_t) root =
        json_loadb(g_bytes_get_data(text, NULL), g_bytes_get_size(text), JSON_ALLOW_NUL, NULL);
    add_earlier_times(json_object_get(root, "previous_submissions"), earlier_times);
    if (json_object_del(root, "previous_submissions") != 0)
        return gr_config_parse(path, text, GR_SYNTAX_JSON, error);
    g_autofree char *rest = json_dumps(root, 0);
    g_autoptr(GBytes) shorter = g_bytes_new(rest, strlen(rest));
    return gr_config_parse(path, shorter, GR_SYNTAX_JSON, error);
}

static bool keep_latest(const GrNode *node, GDateTime **latest, GError **error)
{
    const char *text = NULL;
    if (!gr_node_text(node, &text, error))
        return false;
    if (!text)
        return true;
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) time = gr_time_parse(text, utc, error);
    if (!time)
        return gr_node_blame(node, error);
    if (!*latest || g_date_time_compare(time, *latest) > 0) {
        g_clear_pointer(latest, g_date_time_unref);
        *latest = g_steal_pointer(&time);
    }
    return true;
}

static const GrNode *due_date_of(const GrNode *node)
{
    return gr_node_get(gr_node_get(node, "assignment"), "due_date");
}

static bool read_due(const GrNode *root, GDateTime **due, GError **error)
{
    const GrNode *users = gr_node_get(root, "users");
    for (size_t i = 0; i < gr_node_length(users); i++) {
        if (!keep_latest(due_date_of(gr_node_at(users, i)), due, error))
            return false;
    }
    return keep_latest(due_date_of(root), due, error);
}

bool gr_metadata_read(const char *path, GrOrigin *origin, GDateTime **received_at, GDateTime **due,
                      GPtrArray *earlier_times, GError **error)
{
    g_autoptr(GrConfig) config = load(path, earlier_times, error);
    if (!config)
        return false;
    const GrNode *root = gr_config_root(config);
    const GrNode *created_at = gr_node_get(root, "created_at");
    const char *method = "upload";
    if (!gr_node_check_map(root, NULL, error) || !gr_node_require(created_at, error) ||
        !gr_node_text(gr_node_get(root, "submission_method"), &method, error))
        return false;
    if (g_str_equal(method, "upload") && !origin->remote)
        origin->kind = GR_ORIGIN_UPLOAD;
    return keep_latest(created_at, received_at, error) && read_due(root, due, error);
}
