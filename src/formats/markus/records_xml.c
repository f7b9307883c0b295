/* <test> records. An XML parser would refuse most of them, as scripts paste in whatever a student's
 * program printed. */
#include "formats/markus/records.h"

#include <stdint.h>
#include <string.h>

#define CDATA "<![CDATA["
#define CDATA_END "]]>"

static const char *const fields[] = {"name",         "input",       "expected", "actual",
                                     "marks_earned", "marks_total", "status"};

typedef struct {
    const char *at, *end;
    /* What a search has failed to find is not looked for again. */
    bool lacks_cdata_end, lacks_closing[G_N_ELEMENTS(fields)];
} Cursor;

static bool take(Cursor *cursor, const char *text)
{
    size_t size = strlen(text);
    bool is_there = (size_t)(cursor->end - cursor->at) >= size && !memcmp(cursor->at, text, size);
    cursor->at += is_there ? size : 0;
    return is_there;
}

static bool take_tag(Cursor *cursor, const char *start, const char *name, const char *finish)
{
    Cursor trial = *cursor;
    if (!take(&trial, start) || !take(&trial, name))
        return false;
    while (trial.at < trial.end && g_ascii_isspace(*trial.at))
        trial.at++;
    if (!take(&trial, finish))
        return false;
    *cursor = trial;
    return true;
}

static bool take_cdata(Cursor *cursor, GString *value)
{
    Cursor inside = *cursor;
    if (cursor->lacks_cdata_end || !take(&inside, CDATA))
        return false;
    const char *end = memmem(inside.at, inside.end - inside.at, CDATA_END, strlen(CDATA_END));
    cursor->lacks_cdata_end = !end;
    if (!end)
        return false;
    g_string_append_len(value, inside.at, end - inside.at);
    cursor->at = end + strlen(CDATA_END);
    return true;
}

static bool take_character_reference(Cursor *cursor, GString *value)
{
    Cursor trial = *cursor;
    if (!take(&trial, "&#"))
        return false;
    int base = take(&trial, "x") ? 16 : 10;
    gunichar code = 0;
    for (; trial.at < trial.end && code <= 0x10FFFF; trial.at++) {
        int digit = g_ascii_xdigit_value(*trial.at);
        if (digit < 0 || digit >= base)
            break;
        code = code * base + digit;
    }
    if (code == 0 || !g_unichar_validate(code) || !take(&trial, ";"))
        return false;
    g_string_append_unichar(value, code);
    *cursor = trial;
    return true;
}

static bool take_entity(Cursor *cursor, GString *value)
{
    static const char *const entities[] = {"&lt;", "&gt;", "&amp;", "&quot;", "&apos;"};
    for (size_t i = 0; i < G_N_ELEMENTS(entities); i++) {
        if (take(cursor, entities[i])) {
            g_string_append_c(value, "<>&\"'"[i]);
            return true;
        }
    }
    return take_character_reference(cursor, value);
}

static void take_value(Cursor *cursor, size_t field, json_t *record)
{
    const char *start = cursor->at;
    g_autoptr(GString) value = g_string_new(NULL);
    while (cursor->at < cursor->end && !cursor->lacks_closing[field]) {
        char next = *cursor->at;
        if (next == '<' && take_tag(cursor, "</", fields[field], ">")) {
            json_object_set_new(record, fields[field], json_stringn(value->str, value->len));
            return;
        }
        if (!(next == '<' && take_cdata(cursor, value)) &&
            !(next == '&' && take_entity(cursor, value)))
            g_string_append_c(value, *cursor->at++);
    }
    cursor->lacks_closing[field] = true;
    cursor->at = start;
}

static bool take_field(Cursor *cursor, json_t *record)
{
    for (size_t i = 0; *cursor->at == '<' && i < G_N_ELEMENTS(fields); i++) {
        if (take_tag(cursor, "<", fields[i], ">")) {
            take_value(cursor, i, record);
            return true;
        }
    }
    return false;
}

GrMarkusScan gr_markus_scan_xml(const char *text, size_t size)
{
    GrMarkusScan scan = {json_array(), SIZE_MAX};
    Cursor cursor = {text, text + size};
    json_t *record = NULL;
    size_t start = 0;
    while (cursor.at < cursor.end) {
        size_t offset = cursor.at - text;
        if (*cursor.at == '<' && take_tag(&cursor, "<", "test", ">")) {
            json_decref(record);
            record = json_object();
            start = offset;
        } else if (record && take_tag(&cursor, "</", "test", ">")) {
            if (json_string_length(json_object_get(record, "name")) > 0)
                scan.first_named = MIN(scan.first_named, start);
            json_array_append_new(scan.records, g_steal_pointer(&record));
        } else if (!record || !take_field(&cursor, record)) {
            scan.has_noise |= !g_ascii_isspace(*cursor.at);
            cursor.at++;
        }
    }
    json_decref(record);
    return scan;
}
