#include "base/splice/outline.h"

#include <string.h>
#include <yaml.h>

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_event_t, yaml_event_delete)

void gr_span_free(GrSpan *span)
{
    g_ptr_array_unref(span->children);
    g_free(span->text);
    g_free(span);
}

static GrSpan *span_new(GrSpanKind kind, size_t start)
{
    GrSpan *span = g_new0(GrSpan, 1);
    span->kind = kind;
    span->start = start;
    span->children = g_ptr_array_new_with_free_func((GDestroyNotify)gr_span_free);
    return span;
}

const GrSpan *gr_span_child(const GrSpan *span, size_t position)
{
    return position < span->children->len ? span->children->pdata[position] : NULL;
}

const GrSpan *gr_span_last(const GrSpan *span)
{
    return span->children->len > 0 ? gr_span_child(span, span->children->len - 1) : NULL;
}

size_t gr_span_find(const GrSpan *map, const char *key)
{
    size_t at = 0;
    while (at < map->children->len && g_strcmp0(gr_span_child(map, at)->text, key) != 0)
        at += 2;
    return at + 1;
}

/* The text is known to be valid, so separators carry no information. NULL at a closing bracket. */
static GrSpan *read_json(const char *text, size_t size, size_t *at)
{
    *at += strspn(text + *at, " \t\r\n,:");
    char first = text[*at];
    if (strchr("]}", first))
        return NULL;
    GrSpan *span = span_new(GR_SPAN_SCALAR, *at);
    if (first == '"') {
        json_error_t progress;
        g_autoptr(json_t) string =
            json_loadb(text + *at, size - *at,
                       JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, &progress);
        span->text = g_strdup(json_string_value(string));
        *at += (size_t)progress.position;
    } else if (first == '[' || first == '{') {
        span->kind = first == '[' ? GR_SPAN_LIST : GR_SPAN_MAP;
        ++*at;
        for (GrSpan *child; (child = read_json(text, size, at));)
            g_ptr_array_add(span->children, child);
        ++*at;
    } else {
        *at += strcspn(text + *at, " \t\r\n,]}");
    }
    span->end = *at;
    return span;
}

typedef struct {
    yaml_parser_t parser;
    const char *text, *cursor;
    size_t cursor_index;
} YamlReader;

/* libyaml's marks count characters. */
static size_t offset_of(YamlReader *reader, yaml_mark_t mark)
{
    reader->cursor =
        g_utf8_offset_to_pointer(reader->cursor, (glong)mark.index - (glong)reader->cursor_index);
    reader->cursor_index = mark.index;
    return (size_t)(reader->cursor - reader->text);
}

static GrSpan *read_yaml(YamlReader *reader);

static GrSpan *read_yaml_children(YamlReader *reader, GrSpan *span, bool is_block)
{
    span->is_block = is_block;
    for (GrSpan *child; (child = read_yaml(reader));)
        g_ptr_array_add(span->children, child);
    span->end = is_block ? gr_span_last(span)->end : (size_t)(reader->cursor - reader->text);
    return span;
}

/* NULL, with the cursor just past it, at the end of a list, a map or the text. */
static GrSpan *read_yaml(YamlReader *reader)
{
    g_auto(yaml_event_t) event = {0};
    if (!yaml_parser_parse(&reader->parser, &event))
        return NULL;
    size_t start = offset_of(reader, event.start_mark);
    size_t end = offset_of(reader, event.end_mark);
    GrSpan *span = NULL;
    switch (event.type) {
    case YAML_STREAM_START_EVENT:
    case YAML_DOCUMENT_START_EVENT:
        return read_yaml(reader);
    case YAML_SEQUENCE_START_EVENT:
        return read_yaml_children(reader, span_new(GR_SPAN_LIST, start),
                                  event.data.sequence_start.style == YAML_BLOCK_SEQUENCE_STYLE);
    case YAML_MAPPING_START_EVENT:
        return read_yaml_children(reader, span_new(GR_SPAN_MAP, start),
                                  event.data.mapping_start.style == YAML_BLOCK_MAPPING_STYLE);
    case YAML_ALIAS_EVENT:
        span = span_new(GR_SPAN_ALIAS, start);
        break;
    case YAML_SCALAR_EVENT:
        span = span_new(GR_SPAN_SCALAR, start);
        span->text = g_strdup((const char *)event.data.scalar.value);
        span->is_block = event.data.scalar.style == YAML_LITERAL_SCALAR_STYLE ||
                         event.data.scalar.style == YAML_FOLDED_SCALAR_STYLE;
        break;
    default:
        return NULL;
    }
    span->end = end;
    return span;
}

GrSpan *gr_outline_read(const char *text, GrSyntax syntax)
{
    size_t at = 0;
    if (syntax == GR_SYNTAX_JSON)
        return read_json(text, strlen(text), &at);
    YamlReader reader = {.text = text, .cursor = text};
    if (!yaml_parser_initialize(&reader.parser))
        return NULL;
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)text, strlen(text));
    GrSpan *root = read_yaml(&reader);
    yaml_parser_delete(&reader.parser);
    return root;
}
