#include "base/splice/page.h"

#include <string.h>

static bool is_one_line(const GrPage *page, const GrSpan *span)
{
    return !gr_page_holds(page, span->start, span->end, '\n');
}

static bool is_compact(const GrPage *page)
{
    return page->syntax == GR_SYNTAX_JSON && strstr(page->text->str, "\":") &&
           !strstr(page->text->str, "\": ") && !strstr(page->text->str, "\" : ");
}

/* What follows the comma between two entries of a list or map that is not empty. */
static char *gap_in(const GrPage *page, const GrSpan *container)
{
    size_t last = container->children->len - (container->kind == GR_SPAN_MAP ? 2 : 1);
    size_t start = gr_span_child(container, last)->start;
    g_autofree char *margin = gr_page_margin(page, start);
    if (gr_page_line_start(page, start) + strlen(margin) == start)
        return g_strconcat("\n", margin, NULL);
    return g_strdup(is_compact(page) ? "" : " ");
}

static char *render_like(const GrPage *page, json_t *value, size_t offset, bool one_line)
{
    g_autofree char *margin = gr_page_margin(page, offset);
    g_autofree char *step = gr_page_step(page);
    GrRenderStyle style = {.syntax = page->syntax,
                           .one_line = one_line || page->syntax == GR_SYNTAX_YAML,
                           .compact = is_compact(page),
                           .margin = margin,
                           .step = step};
    return gr_render(value, &style);
}

static void fill_empty(GrPage *page, const GrListPlace *place, json_t *items)
{
    const GrSpan *list = place->list;
    g_autofree char *text =
        render_like(page, items, list->start, place->map && is_one_line(page, place->map));
    if (gr_page_holds(page, list->start, list->end, '#'))
        gr_page_replace(page, list->end - 1, list->end, text + 1);
    else
        gr_page_replace(page, list->start, list->end, text);
}

/* Comments keep their place, and YAML forgives the comma that may then be left at the end. */
static void remove_among_comments(GrPage *page, size_t start, size_t end)
{
    const char *text = page->text->str;
    size_t after = end + strspn(text + end, " \t\r\n");
    end = text[after] == ',' ? after + 1 : end;
    size_t line = gr_page_line_start(page, start);
    if (line + strspn(text + line, " ") == start &&
        strchr("#\r\n", text[end + strspn(text + end, " ")]))
        gr_page_replace(page, line, gr_page_next_line(page, end), "");
    else
        gr_page_replace(page, start, end, "");
}

static void remove_entries(GrPage *page, const GrSpan *list, size_t index, size_t count)
{
    const GrSpan *before = index > 0 ? gr_span_child(list, index - 1) : NULL;
    const GrSpan *after = gr_span_child(list, index + count);
    size_t start = gr_span_child(list, index)->start;
    size_t end = gr_span_child(list, index + count - 1)->end;
    size_t left = before ? before->end : list->start + 1;
    size_t right = after ? after->start : list->end - 1;
    if (gr_page_holds(page, left, start, '#') || gr_page_holds(page, end, right, '#'))
        remove_among_comments(page, start, end);
    else if (before)
        gr_page_replace(page, left, end, "");
    else
        gr_page_replace(page, after ? start : left, right, "");
}

/* A comment on the entry's line stays with that entry. */
static void insert_after(GrPage *page, size_t end, const char *gap, const char *entries)
{
    const char *rest = page->text->str + end;
    size_t blank = strspn(rest, " ,");
    bool commented = rest[blank] == '#' && gap[0] == '\n';
    bool has_comma = commented && gr_page_holds(page, end, end + blank, ',');
    size_t at = commented ? end + strcspn(rest, "\r\n") : end;
    g_autofree char *text = g_strconcat(gap, entries, has_comma ? "," : "", NULL);
    gr_page_replace(page, at, at, text);
    gr_page_replace(page, end, end, has_comma ? "" : ",");
}

void gr_flow_splice(GrPage *page, const GrListPlace *place, const GrSplice *splice)
{
    const GrSpan *list = place->list;
    const GrSpan *model = gr_span_last(list);
    if (!model) {
        fill_empty(page, place, splice->items);
        return;
    }
    if (json_array_size(splice->items) == 0) {
        remove_entries(page, list, splice->index, splice->count);
        return;
    }
    g_autofree char *gap = gap_in(page, list);
    g_autoptr(GString) text = g_string_new(NULL);
    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach (splice->items, i, item) {
        g_autofree char *entry = render_like(page, item, model->start, is_one_line(page, model));
        g_string_append_printf(text, "%s%s%s", i > 0 ? "," : "", i > 0 ? gap : "", entry);
    }
    const GrSpan *first = gr_span_child(list, splice->index);
    if (splice->count > 0) {
        gr_page_replace(page, first->start,
                        gr_span_child(list, splice->index + splice->count - 1)->end, text->str);
    } else if (splice->index > 0) {
        insert_after(page, gr_span_child(list, splice->index - 1)->end, gap, text->str);
    } else {
        g_string_append_printf(text, ",%s", gap);
        gr_page_replace(page, first->start, first->start, text->str);
    }
}

void gr_flow_add_empty_list(GrPage *page, const GrSpan *map, const char *key)
{
    const char *quote = page->syntax == GR_SYNTAX_JSON ? "\"" : "";
    g_autofree char *entry =
        g_strconcat(quote, key, quote, is_compact(page) ? ":[]" : ": []", NULL);
    if (!gr_span_last(map)) {
        gr_page_replace(page, map->end - 1, map->end - 1, entry);
        return;
    }
    g_autofree char *gap = gap_in(page, map);
    insert_after(page, gr_span_last(map)->end, gap, entry);
}
