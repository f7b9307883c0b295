/* JSON records: where a value parses it is consumed, and otherwise one character is skipped. */
#include "base/config.h"
#include "formats/markus/records.h"

#include <stdint.h>

#define FLAGS (JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL)
/* Python writes these for undecodable bytes, and Jansson refuses them. */
#define LONE_SURROGATE                                                                             \
    "(?:\\\\\\\\|\\\\ud[89ab][0-9a-f]{2}\\\\ud[c-f][0-9a-f]{2})(*SKIP)(*F)|\\\\ud[89a-f][0-9a-f]{2}"

/* Bytes read by attempts that failed. Nested brackets are each read again from every level. */
#define MAX_WASTED_BYTES ((size_t)48 * 1024 * 1024)

static bool is_named_test(const json_t *record)
{
    return json_string_length(json_object_get(record, "name")) > 0 &&
           (json_object_get(record, "status") || json_object_get(record, "marks_earned"));
}

GrMarkusScan gr_markus_scan_json(const char *text, size_t size)
{
    GrMarkusScan scan = {json_array(), SIZE_MAX};
    g_autoptr(GRegex) lone = g_regex_new(LONE_SURROGATE, G_REGEX_RAW, 0, NULL);
    g_autofree char *mended =
        g_regex_replace_literal(lone, text, (gssize)size, 0, "\\ufffd", 0, NULL);
    text = mended ? mended : text;
    size_t wasted = 0;
    for (size_t at = 0; at < size && !scan.gave_up;) {
        /* No other value can hold a brace. */
        bool may_open = text[at] == '{' || text[at] == '[' || text[at] == '"';
        json_error_t place = {0};
        g_autoptr(json_t) value = may_open ? json_loadb(text + at, size - at, FLAGS, &place) : NULL;
        if (json_is_object(value)) {
            json_array_append(scan.records, value);
            if (is_named_test(value))
                scan.first_named = MIN(scan.first_named, at);
        } else {
            scan.has_noise |= !g_ascii_isspace(text[at]);
        }
        bool is_consumed = value || json_error_code(&place) == json_error_stack_overflow;
        wasted += is_consumed ? 0 : place.position;
        scan.gave_up = wasted > MAX_WASTED_BYTES;
        at += is_consumed ? MAX(place.position, 1) : 1;
    }
    return scan;
}
