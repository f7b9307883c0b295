/* Fields of the settings, the records and the feedback JSON. Any object may be NULL. */
#pragma once
#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

/* "" unless it is a text. */
static inline const char *gr_field_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key)) ?: "";
}

static inline bool gr_field_is(const json_t *object, const char *key, const char *text)
{
    return g_str_equal(gr_field_text(object, key), text);
}

static inline bool gr_field_flag(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

static inline double gr_field_number(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static inline bool gr_field_lists(const json_t *object, const char *key, const char *text)
{
    const json_t *list = json_object_get(object, key);
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (g_strcmp0(json_string_value(json_array_get(list, i)), text) == 0)
            return true;
    }
    return false;
}
