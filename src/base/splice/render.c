#include "base/splice/render.h"

#include <string.h>
#include <yaml.h>

#define JSON_FLAGS (JSON_ENCODE_ANY | JSON_REAL_PRECISION(15))

char *gr_render_literal(json_t *value)
{
    return json_dumps(value, JSON_FLAGS);
}

/* Other YAML tools would take such text for a number, a date, a boolean or null. */
static bool looks_typed(const char *text)
{
    return g_regex_match_simple("^(|~|=|<<|null|true|false|yes|no|on|off|[-+]?\\.(inf|nan)|"
                                "0[xob][0-9a-f_]+|[-+.]*[0-9][-+0-9_.:e]*|\\d{4}-\\d.*)$",
                                text, G_REGEX_CASELESS, 0);
}

/* libyaml falls back to quotes by itself where the style asked for cannot hold the text. */
static yaml_scalar_style_t style_for(const char *text, bool quote_lines)
{
    if (strstr(text, "\xc2\x85") || strstr(text, "\u2028") || strstr(text, "\u2029"))
        return YAML_DOUBLE_QUOTED_SCALAR_STYLE;
    if (!strchr(text, '\n'))
        return looks_typed(text) ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE;
    /* Blank lines at the edge of a block are too easy to overlook, and to lose. */
    bool blank_edge = text[0] == '\n' || g_str_has_suffix(text, "\n\n");
    return quote_lines || blank_edge ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_LITERAL_SCALAR_STYLE;
}

static void emit_text(yaml_emitter_t *emitter, const char *text, size_t size,
                      yaml_scalar_style_t style)
{
    yaml_event_t event;
    if (yaml_scalar_event_initialize(&event, NULL, NULL, (const yaml_char_t *)text, (int)size, true,
                                     true, style))
        yaml_emitter_emit(emitter, &event);
}

static void emit_scalar(yaml_emitter_t *emitter, json_t *value, bool flow, bool quote_lines)
{
    yaml_event_t event;
    const char *text = json_string_value(value);
    if (text) {
        emit_text(emitter, text, json_string_length(value), style_for(text, quote_lines));
    } else if (json_is_null(value)) {
        /* The word `null` would be read back as text. */
        yaml_scalar_event_initialize(&event, NULL, (const yaml_char_t *)YAML_NULL_TAG,
                                     (const yaml_char_t *)"", 0, !flow, false,
                                     YAML_ANY_SCALAR_STYLE);
        yaml_emitter_emit(emitter, &event);
    } else {
        g_autofree char *literal = gr_render_literal(value);
        emit_text(emitter, literal, strlen(literal), YAML_PLAIN_SCALAR_STYLE);
    }
}

/* Lists and maps inside the value go on one line, as in `limits: {time: 5s}`. */
static void emit_value(yaml_emitter_t *emitter, json_t *value, bool flow, bool quote_lines)
{
    yaml_event_t event;
    const char *key = NULL;
    size_t index = 0;
    json_t *child = NULL;
    if (json_is_array(value)) {
        yaml_sequence_start_event_initialize(&event, NULL, NULL, true, YAML_FLOW_SEQUENCE_STYLE);
        yaml_emitter_emit(emitter, &event);
        json_array_foreach (value, index, child)
            emit_value(emitter, child, true, true);
        yaml_sequence_end_event_initialize(&event);
        yaml_emitter_emit(emitter, &event);
    } else if (json_is_object(value)) {
        yaml_mapping_start_event_initialize(
            &event, NULL, NULL, true, flow ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE);
        yaml_emitter_emit(emitter, &event);
        json_object_foreach (value, key, child) {
            emit_text(emitter, key, strlen(key), style_for(key, true));
            if (json_is_array(child) || json_is_object(child))
                emit_value(emitter, child, true, true);
            else
                emit_scalar(emitter, child, flow, flow || quote_lines);
        }
        yaml_mapping_end_event_initialize(&event);
        yaml_emitter_emit(emitter, &event);
    } else {
        emit_scalar(emitter, value, flow, true);
    }
}

static int append_output(void *text, unsigned char *data, size_t size)
{
    g_string_append_len(text, (const char *)data, (gssize)size);
    return 1;
}

static char *render_yaml(json_t *value, const GrRenderStyle *style)
{
    GString *text = g_string_new(NULL);
    yaml_emitter_t emitter;
    yaml_event_t event;
    if (!yaml_emitter_initialize(&emitter))
        return g_string_free(text, false);
    yaml_emitter_set_output(&emitter, append_output, text);
    yaml_emitter_set_unicode(&emitter, true);
    yaml_emitter_set_width(&emitter, -1);
    yaml_emitter_set_indent(&emitter, (int)strlen(style->step));
    yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING);
    yaml_emitter_emit(&emitter, &event);
    yaml_document_start_event_initialize(&event, NULL, NULL, NULL, true);
    yaml_emitter_emit(&emitter, &event);
    emit_value(&emitter, value, style->one_line, style->quote_lines);
    yaml_document_end_event_initialize(&event, true);
    yaml_emitter_emit(&emitter, &event);
    yaml_emitter_delete(&emitter);
    if (g_str_has_suffix(text->str, "\n"))
        g_string_truncate(text, text->len - 1);
    return g_string_free(text, false);
}

char *gr_render(json_t *value, const GrRenderStyle *style)
{
    bool is_json = style->syntax == GR_SYNTAX_JSON;
    size_t layout = !style->one_line ? JSON_INDENT(1) : style->compact ? JSON_COMPACT : 0;
    g_autofree char *raw =
        is_json ? json_dumps(value, JSON_FLAGS | layout) : render_yaml(value, style);
    GString *text = g_string_new(NULL);
    for (const char *at = raw; *at; at++) {
        g_string_append_c(text, *at);
        if (*at != '\n' || at[1] == '\n')
            continue;
        g_string_append(text, style->margin);
        for (; is_json && at[1] == ' '; at++)
            g_string_append(text, style->step);
    }
    return g_string_free(text, false);
}
