#include "base/splice/page.h"

#include <string.h>

size_t gr_page_line_start(const GrPage *page, size_t offset)
{
    while (offset > 0 && page->text->str[offset - 1] != '\n')
        offset--;
    return offset;
}

size_t gr_page_next_line(const GrPage *page, size_t offset)
{
    const char *end = strchr(page->text->str + offset, '\n');
    return end ? (size_t)(end - page->text->str) + 1 : page->text->len;
}

char *gr_page_margin(const GrPage *page, size_t offset)
{
    const char *line = page->text->str + gr_page_line_start(page, offset);
    return g_strndup(line, strspn(line, " \t"));
}

char *gr_page_step(const GrPage *page)
{
    for (size_t at = 0; at < page->text->len; at = gr_page_next_line(page, at)) {
        const char *line = page->text->str + at;
        size_t width = strspn(line, " \t");
        if (width > 0 && !strchr("#\r\n", line[width]))
            return g_strndup(line, width);
    }
    return g_strdup("  ");
}

bool gr_page_holds(const GrPage *page, size_t start, size_t end, char character)
{
    return memchr(page->text->str + start, character, end - start) != NULL;
}

void gr_page_replace(GrPage *page, size_t start, size_t end, const char *text)
{
    const char *first_end = strchr(page->text->str, '\n');
    bool crlf = first_end && first_end > page->text->str && first_end[-1] == '\r';
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autofree char *piece = g_strjoinv(crlf ? "\r\n" : "\n", lines);
    g_string_erase(page->text, (gssize)start, (gssize)(end - start));
    g_string_insert(page->text, (gssize)start, piece);
}
