#include "base/error.h"
#include "base/splice/page.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

json_t *gr_splice_as_read(json_t *value, GrSyntax syntax)
{
    if (syntax == GR_SYNTAX_YAML && (json_is_number(value) || json_is_boolean(value))) {
        g_autofree char *literal = gr_render_literal(value);
        return json_string(literal);
    }
    json_t *copy = json_copy(value);
    size_t index = 0;
    const char *key = NULL;
    json_t *child = NULL;
    json_array_foreach (value, index, child)
        json_array_set_new(copy, index, gr_splice_as_read(child, syntax));
    json_object_foreach (value, key, child)
        json_object_set_new(copy, key, gr_splice_as_read(child, syntax));
    return copy;
}

/* A copy of `value` with the splice made, `depth` steps along its path. */
static json_t *spliced(json_t *value, const GrSplice *splice, size_t depth)
{
    json_t *step = json_array_get(splice->path, depth);
    if (json_is_string(step)) {
        const char *key = json_string_value(step);
        json_t *map = json_is_object(value) ? json_copy(value) : json_object();
        json_object_set_new(map, key, spliced(json_object_get(value, key), splice, depth + 1));
        return map;
    }
    json_t *list = json_is_array(value) ? json_copy(value) : json_array();
    if (step) {
        size_t index = (size_t)json_integer_value(step);
        json_array_set_new(list, index, spliced(json_array_get(value, index), splice, depth + 1));
        return list;
    }
    for (size_t i = 0; i < splice->count; i++)
        json_array_remove(list, splice->index);
    for (size_t i = 0; i < json_array_size(splice->items); i++)
        json_array_insert(list, splice->index + i, json_array_get(splice->items, i));
    return list;
}

static GrListPlace find_list(const GrSpan *root, json_t *path)
{
    GrListPlace place = {.list = root};
    for (size_t i = 0; i < json_array_size(path); i++) {
        json_t *step = json_array_get(path, i);
        const GrSpan *parent = place.list;
        place = (GrListPlace){0};
        if (parent && parent->kind == GR_SPAN_MAP && json_is_string(step)) {
            size_t at = gr_span_find(parent, json_string_value(step));
            place = (GrListPlace){parent, gr_span_child(parent, at - 1), gr_span_child(parent, at)};
        } else if (parent && parent->kind == GR_SPAN_LIST) {
            place.list = gr_span_child(parent, (size_t)json_integer_value(step));
        }
    }
    return place;
}

/* Writes `[]` where the list's key is absent or null. */
static void make_list(GrPage *page, json_t *path)
{
    g_autoptr(GrSpan) root = gr_outline_read(page->text->str, page->syntax);
    GrListPlace place = find_list(root, path);
    const char *key = json_string_value(json_array_get(path, json_array_size(path) - 1));
    const GrSpan *old = place.list;
    if (old && old->kind == GR_SPAN_SCALAR)
        gr_page_replace(page, old->start, old->end, old->start == old->end ? " []" : "[]");
    else if (!old && key && place.map && !place.map->is_block)
        gr_flow_add_empty_list(page, place.map, key);
    else if (!old && key && (place.map || !root))
        gr_block_add_empty_list(page, place.map, key);
}

static bool edit(GrPage *page, const GrSplice *splice)
{
    make_list(page, splice->path);
    g_autoptr(GrSpan) root = gr_outline_read(page->text->str, page->syntax);
    GrListPlace place = find_list(root, splice->path);
    const GrSpan *list = place.list;
    if (!list || list->kind != GR_SPAN_LIST || splice->index + splice->count > list->children->len)
        return false;
    bool placeholder = place.map && place.map->is_block && !gr_span_last(list) &&
                       !gr_page_holds(page, list->start, list->end, '#');
    if (list->is_block || placeholder)
        gr_block_splice(page, &place, splice);
    else
        gr_flow_splice(page, &place, splice);
    return true;
}

static GBytes *edited(GBytes *original, GrSyntax syntax, const GrSplice *splice, bool cautious)
{
    g_autoptr(GString) text =
        g_string_new_len(g_bytes_get_data(original, NULL), (gssize)g_bytes_get_size(original));
    const char *mark = g_str_has_prefix(text->str, BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
    g_string_erase(text, 0, (gssize)strlen(mark));
    GrPage page = {.text = text, .syntax = syntax, .cautious = cautious};
    if (!edit(&page, splice))
        return NULL;
    g_string_prepend(text, mark);
    return g_bytes_new(text->str, text->len);
}

/* YAML also ends a line at CR, NEL, LS and PS, but the edits know only LF and CRLF. */
static bool check_line_ends(const char *name, GBytes *text, GError **error)
{
    g_autofree char *copy = g_strndup(g_bytes_get_data(text, NULL), g_bytes_get_size(text));
    if (!copy || !g_regex_match_simple("\\r(?!\\n)|[\\x{85}\\x{2028}\\x{2029}]", copy, 0, 0))
        return true;
    return gr_fail(error, GR_ERROR_CONFIG,
                   "%s: has line ends other than LF and CRLF; save it with one of those", name);
}

GBytes *gr_splice_apply(const char *name, GBytes *text, GrSyntax syntax, const GrSplice *splice,
                        GError **error)
{
    g_autoptr(GrConfig) before = gr_config_parse(name, text, syntax, error);
    if (!before || (syntax == GR_SYNTAX_YAML && !check_line_ends(name, text, error)))
        return NULL;
    if (splice->count == 0 && json_array_size(splice->items) == 0)
        return g_bytes_ref(text);
    g_autoptr(json_t) tree = spliced(gr_node_json(gr_config_root(before)), splice, 0);
    g_autoptr(json_t) wanted = gr_splice_as_read(tree, syntax);

    g_autoptr(GError) problem = NULL;
    for (int cautious = 0; cautious <= 1; cautious++) {
        g_clear_error(&problem);
        g_autoptr(GBytes) result = edited(text, syntax, splice, cautious);
        g_autoptr(GrConfig) after = result ? gr_config_parse(name, result, syntax, &problem) : NULL;
        if (after && json_equal(gr_node_json(gr_config_root(after)), wanted))
            return g_steal_pointer(&result);
    }
    if (problem)
        gr_fail(error, GR_ERROR_CONFIG, "the change would break the file: %s", problem->message);
    else
        gr_fail(error, GR_ERROR_CONFIG,
                "%s: the list cannot be changed without changing something else, as when it is "
                "shared through a YAML alias; make this change in an editor",
                name);
    return NULL;
}
