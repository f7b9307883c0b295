/* What a group says beyond its tests. None of it changes the score. */
#include "base/list.h"
#include "base/text.h"
#include "formats/markus/closing.h"
#include "formats/markus/markus.h"

static const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static void join(json_t *summary, const char *key, const json_t *value)
{
    json_t *known = json_object_get(summary, key), *copy = json_deep_copy(value);
    if (json_is_array(known) && json_is_array(copy))
        json_array_extend(known, copy);
    else if (json_is_string(known) && json_is_string(copy))
        json_object_set_new(
            summary, key,
            json_sprintf("%s\n\n%s", json_string_value(known), json_string_value(copy)));
    else
        json_object_set(summary, key, copy);
    json_decref(copy);
}

void gr_markus_add_fields(const GrMarkusRun *run, GrResult *result)
{
    const char *key = NULL;
    json_t *item = NULL;
    size_t index = 0;
    GR_EACH (const GrOutcome, outcome, run->outcomes) {
        json_t *extra = outcome->reported ? outcome->reported->extra : NULL;
        json_object_foreach (json_object_get(extra, GR_MARKUS_NAME), key, item)
            join(run->summary, key, item);
    }
    json_array_foreach (json_object_get(run->summary, "annotations"), index, item) {
        json_int_t line = json_integer_value(json_object_get(item, "line_start"));
        gr_annotations_add(result->annotations, text_at(item, "filename"),
                           (int)CLAMP(line, 0, G_MAXINT32), text_at(item, "content"));
    }
    json_array_foreach (json_object_get(run->summary, "extra_marks"), index, item) {
        g_autofree char *mark = gr_text_number(json_number_value(json_object_get(item, "mark")), 2);
        gr_notices_add(result->notices, "%s: an extra mark outside this score, %s %s: %s",
                       run->name, mark, text_at(item, "unit"), text_at(item, "description"));
    }
    const char *comment = text_at(run->summary, "overall_comment");
    g_autofree char *title = g_strconcat(run->name, ": Comment", NULL);
    g_autoptr(GBytes) bytes = gr_bytes_from_text(comment);
    if (*comment)
        gr_feedback_add_bytes(&result->feedback, title, bytes);
}
