#include "intake/export_records.h"

#include "base/error.h"
#include "model/person.h"

#include <string.h>
#include <unistd.h>
#include <yaml.h>

#define MAX_DEPTH 200
#define MAX_VALUE_BYTES 1024

/* How many maps and lists are open around each thing that is kept. */
enum {
    IN_FILE = 1,
    IN_RECORD,
    IN_SUBMITTERS,
    IN_SUBMITTER
};

typedef struct {
    const GrEntry *file;
    gint64 position;
    GPtrArray *records;
    GHashTable *anchors; /* from an anchor to its short scalar */
    int depth;
    struct level {
        bool is_map;
        char *key; /* NULL while one is awaited */
    } levels[MAX_DEPTH + 1];
} Reader;

static void free_record(void *data)
{
    GrExportRecord *record = data;
    g_free(record->folder);
    g_free(record->created_at);
    g_ptr_array_unref(record->submitters);
    g_free(record);
}

static int read_block(void *data, unsigned char *buffer, size_t size, size_t *size_read)
{
    Reader *reader = data;
    const GrEntry *file = reader->file;
    ssize_t got =
        pread(gr_spool_fd(file->spool), buffer, MIN((gint64)size, file->size - reader->position),
              file->offset + reader->position);
    *size_read = MAX(got, 0);
    reader->position += (gint64)*size_read;
    return got >= 0;
}

/* Ruby writes a symbol with a colon in front. */
static bool is_under(const Reader *reader, int depth, const char *symbol)
{
    const char *key = reader->levels[depth].key;
    return key && g_str_equal(key + (*key == ':'), symbol);
}

static GrExportRecord *find_record(const Reader *reader)
{
    bool is_inside = reader->depth >= IN_RECORD && reader->levels[IN_FILE].key &&
                     reader->levels[IN_RECORD].is_map;
    return is_inside ? reader->records->pdata[reader->records->len - 1] : NULL;
}

/* Where the value that comes next is kept, or NULL. */
static char **find_field(const Reader *reader)
{
    GrExportRecord *record = find_record(reader);
    if (record && reader->depth == IN_RECORD && is_under(reader, IN_RECORD, "created_at"))
        return &record->created_at;
    if (!record || reader->depth != IN_SUBMITTER || !is_under(reader, IN_RECORD, "submitters"))
        return NULL;
    GrPerson *person = record->submitters->pdata[record->submitters->len - 1];
    if (is_under(reader, IN_SUBMITTER, "name"))
        return &person->name;
    if (is_under(reader, IN_SUBMITTER, "sid"))
        return &person->student_id;
    return is_under(reader, IN_SUBMITTER, "email") ? &person->email : NULL;
}

/* `text` is NULL for a value that is no short scalar. */
static void end_node(Reader *reader, const char *text)
{
    struct level *level = &reader->levels[reader->depth];
    if (level->is_map && !level->key) {
        level->key = g_strdup(text ? text : "");
        return;
    }
    char **field = find_field(reader);
    if (field && !*field)
        *field = g_strdup(text);
    g_clear_pointer(&level->key, g_free);
}

static void open_node(Reader *reader, bool is_map)
{
    reader->levels[++reader->depth].is_map = is_map;
    if (reader->depth == IN_RECORD && is_map && reader->levels[IN_FILE].key) {
        GrExportRecord *record = g_new0(GrExportRecord, 1);
        record->folder = g_strdup(reader->levels[IN_FILE].key);
        record->submitters = gr_people_new();
        g_ptr_array_add(reader->records, record);
    }
    const GrExportRecord *record = find_record(reader);
    if (record && reader->depth == IN_SUBMITTER && is_under(reader, IN_RECORD, "submitters"))
        gr_people_add(record->submitters, &(GrPerson){0});
}

static char *read_scalar(const yaml_event_t *event)
{
    static const char *const nulls[] = {"", "~", "null", NULL};
    const char *value = (const char *)event->data.scalar.value;
    const char *tag = (const char *)event->data.scalar.tag;
    if (event->data.scalar.length > MAX_VALUE_BYTES ||
        (event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE && g_strv_contains(nulls, value)))
        return NULL;
    if (!tag || !g_str_has_suffix(tag, "binary"))
        return g_strdup(value);
    gsize size = 0;
    g_autofree guchar *bytes = g_base64_decode(value, &size);
    return g_utf8_make_valid((const char *)bytes, (gssize)size);
}

static void take_event(Reader *reader, const yaml_event_t *event)
{
    if (event->type == YAML_MAPPING_START_EVENT || event->type == YAML_SEQUENCE_START_EVENT) {
        open_node(reader, event->type == YAML_MAPPING_START_EVENT);
    } else if (event->type == YAML_MAPPING_END_EVENT || event->type == YAML_SEQUENCE_END_EVENT) {
        reader->depth--;
        end_node(reader, NULL);
    } else if (event->type == YAML_ALIAS_EVENT) {
        end_node(reader, g_hash_table_lookup(reader->anchors, event->data.alias.anchor));
    } else if (event->type == YAML_SCALAR_EVENT) {
        g_autofree char *text = read_scalar(event);
        end_node(reader, text);
        if (event->data.scalar.anchor)
            g_hash_table_insert(reader->anchors, g_strdup((char *)event->data.scalar.anchor),
                                g_steal_pointer(&text));
    }
}

static bool read_events(Reader *reader, yaml_parser_t *parser, GError **error)
{
    for (bool is_over = false; !is_over;) {
        yaml_event_t event;
        if (reader->depth == MAX_DEPTH)
            return gr_fail(error, GR_ERROR_INPUT, "%s:%zu: nested deeper than the limit of %d",
                           reader->file->path, parser->mark.line + 1, MAX_DEPTH);
        if (!yaml_parser_parse(parser, &event))
            return gr_fail(error, GR_ERROR_INPUT, "%s:%zu: %s; export the submissions again",
                           reader->file->path, parser->mark.line + 1,
                           parser->problem ? parser->problem : "cannot be read");
        take_event(reader, &event);
        is_over = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    return true;
}

GPtrArray *gr_export_records_read(const GrEntry *file, GError **error)
{
    g_autoptr(GPtrArray) records = g_ptr_array_new_with_free_func(free_record);
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Reader reader = {.file = file, .records = records, .anchors = anchors};
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input(&parser, read_block, &reader);
    bool ok = read_events(&reader, &parser, error);
    yaml_parser_delete(&parser);
    for (int depth = 0; depth <= reader.depth; depth++)
        g_free(reader.levels[depth].key);
    return ok ? g_steal_pointer(&records) : NULL;
}
