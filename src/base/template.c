#include "base/template.h"

#include "base/asset.h"
#include "base/error.h"
#include "base/text.h"

#include <string.h>

enum {
    MAX_DEPTH = 64, /* of sections and partials together */
    REAL_DECIMALS = 6,
};

typedef struct {
    const char *start, *end; /* of all that the tag replaces */
    char kind;               /* its sigil; 0 for an escaped variable */
    char *name;
    guint closer; /* for a section, the index of its closing tag */
} Tag;

typedef struct Scope {
    const json_t *value;
    const struct Scope *outer;
    guint depth;
} Scope;

static const char *const entities[128] = {
    ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\''] = "&#39;",
};

static void tag_clear(void *tag)
{
    g_free(((Tag *)tag)->name);
}

static void take_line_if_alone(Tag *tag, const char *text)
{
    const char *start = tag->start;
    const char *end = tag->end + strspn(tag->end, " \t\r");
    while (start > text && (start[-1] == ' ' || start[-1] == '\t'))
        start--;
    if ((start == text || start[-1] == '\n') && (*end == '\n' || !*end)) {
        tag->start = start;
        tag->end = *end ? end + 1 : end;
    }
}

static bool read_tag(Tag *tag, const char *text, GError **error)
{
    const char *name = tag->start + 2;
    if (*name && strchr("{#^/>!", *name))
        tag->kind = *name++;
    const char *closing = tag->kind == '{' ? "}}}" : "}}";
    const char *name_end = strstr(name, closing);
    if (!name_end)
        return gr_fail(error, GR_ERROR_CONFIG, "a tag lacks its %s", closing);
    tag->name = g_strstrip(g_strndup(name, name_end - name));
    tag->end = name_end + strlen(closing);
    if (tag->kind && tag->kind != '{')
        take_line_if_alone(tag, text);
    return true;
}

/* The innermost section not yet closed, or NULL. */
static Tag *open_section(GArray *tags)
{
    for (guint i = tags->len; i-- > 0;) {
        Tag *tag = &g_array_index(tags, Tag, i);
        if ((tag->kind == '#' || tag->kind == '^') && tag->closer == 0)
            return tag;
    }
    return NULL;
}

static bool parse(const char *text, GArray *tags, GError **error)
{
    for (const char *at = strstr(text, "{{"); at;) {
        Tag tag = {.start = at, .end = at};
        if (!read_tag(&tag, text, error))
            return false;
        g_array_append_val(tags, tag);
        if (tag.kind == '/') {
            Tag *opener = open_section(tags);
            if (!opener || g_strcmp0(opener->name, tag.name) != 0)
                return gr_fail(error, GR_ERROR_CONFIG, "{{/%s}} closes no section", tag.name);
            opener->closer = tags->len - 1;
        }
        at = strstr(tag.end, "{{");
    }
    const Tag *unclosed = open_section(tags);
    return !unclosed || gr_fail(error, GR_ERROR_CONFIG, "'%s' is never closed", unclosed->name);
}

static const json_t *look_up(const Scope *scope, const char *name)
{
    if (g_str_equal(name, "."))
        return scope->value;
    size_t length = strcspn(name, ".");
    const json_t *value = NULL;
    for (; scope && !value; scope = scope->outer)
        value = json_object_getn(scope->value, name, length);
    while (name[length]) {
        name += length + 1;
        length = strcspn(name, ".");
        value = json_object_getn(value, name, length);
    }
    return value;
}

static bool is_true(const json_t *value)
{
    return json_is_true(value) || json_is_object(value) || json_array_size(value) > 0 ||
           json_string_length(value) > 0 || json_number_value(value) != 0;
}

static void append_escaped(GString *out, const json_t *string)
{
    g_autofree char *text =
        gr_text_printable(json_string_value(string), (gssize)json_string_length(string));
    for (const guchar *at = (const guchar *)text; *at; at++) {
        if (*at < G_N_ELEMENTS(entities) && entities[*at])
            g_string_append(out, entities[*at]);
        else
            g_string_append_c(out, (char)*at);
    }
}

static void append_value(GString *out, const json_t *value, bool is_raw)
{
    if (json_is_string(value) && is_raw) {
        g_string_append(out, json_string_value(value));
    } else if (json_is_string(value)) {
        append_escaped(out, value);
    } else if (json_is_integer(value)) {
        g_string_append_printf(out, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    } else if (json_is_real(value)) {
        g_autofree char *number = gr_text_number(json_real_value(value), REAL_DECIMALS);
        g_string_append(out, number);
    } else if (json_is_boolean(value)) {
        g_string_append(out, json_is_true(value) ? "true" : "false");
    }
}

// NOLINTBEGIN(misc-no-recursion): templates nest, to MAX_DEPTH
static bool expand_text(GString *out, const char *text, const Scope *scope, GError **error);
static bool expand_inside(GString *out, const Tag *tags, guint opener, const Scope *scope,
                          GError **error);

static bool expand_page(GString *out, const char *page, const Scope *scope, GError **error)
{
    g_autofree char *path = g_strdup_printf("assets/pages/%s.html", page);
    const GrAsset *asset = gr_asset_find(path);
    if (!asset)
        return gr_fail(error, GR_ERROR_CONFIG, "there is no %s", path);
    Scope inner = {scope->value, scope, scope->depth + 1};
    if (expand_text(out, asset->data, &inner, error))
        return true;
    g_prefix_error(error, "%s: ", path);
    return false;
}

static bool expand_section(GString *out, const Tag *tags, guint opener, const Scope *scope,
                           GError **error)
{
    const json_t *value = look_up(scope, tags[opener].name);
    if (tags[opener].kind == '^')
        return is_true(value) || expand_inside(out, tags, opener, scope, error);
    size_t count = json_is_array(value) ? json_array_size(value) : is_true(value);
    for (size_t i = 0; i < count; i++) {
        Scope inner = {json_is_array(value) ? json_array_get(value, i) : value, scope,
                       scope->depth + 1};
        if (!expand_inside(out, tags, opener, &inner, error))
            return false;
    }
    return true;
}

static bool expand_inside(GString *out, const Tag *tags, guint opener, const Scope *scope,
                          GError **error)
{
    if (scope->depth > MAX_DEPTH)
        return gr_fail(error, GR_ERROR_CONFIG, "sections and partials nest too deeply");
    for (guint i = opener + 1; i <= tags[opener].closer; i++) {
        const Tag *tag = &tags[i];
        g_string_append_len(out, tags[i - 1].end, tag->start - tags[i - 1].end);
        if (tag->kind == '#' || tag->kind == '^') {
            if (!expand_section(out, tags, i, scope, error))
                return false;
            i = tag->closer;
        } else if (tag->kind == '>') {
            if (!expand_page(out, tag->name, scope, error))
                return false;
        } else if (!tag->kind || tag->kind == '{') {
            append_value(out, look_up(scope, tag->name), tag->kind == '{');
        }
    }
    return true;
}

/* The whole text is treated as the inside of a section between two empty tags. */
static bool expand_text(GString *out, const char *text, const Scope *scope, GError **error)
{
    const char *end = text + strlen(text);
    Tag first = {.start = text, .end = text, .kind = '!'};
    Tag last = {.start = end, .end = end, .kind = '!'};
    g_autoptr(GArray) tags = g_array_new(FALSE, FALSE, sizeof(Tag));
    g_array_set_clear_func(tags, tag_clear);
    g_array_append_val(tags, first);
    if (!parse(text, tags, error))
        return false;
    g_array_index(tags, Tag, 0).closer = tags->len;
    g_array_append_val(tags, last);
    return expand_inside(out, &g_array_index(tags, Tag, 0), 0, scope, error);
}
// NOLINTEND(misc-no-recursion)

bool gr_template_expand(GString *out, const char *text, const json_t *data, GError **error)
{
    return expand_text(out, text, &(Scope){.value = data}, error);
}

void gr_template_render(GString *out, const char *page, const json_t *data)
{
    g_autoptr(GError) error = NULL;
    if (!expand_page(out, page, &(Scope){.value = data}, &error))
        g_error("%s", error->message);
}
