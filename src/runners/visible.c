#include "runners/visible.h"

#define QUOTE_WIDTH 48

static const struct {
    GrMarks mark;
    gunichar character; /* unused by the last two rows, which stand for many */
    const char *symbol, *meaning;
} stand_ins[] = {
    {GR_MARK_SPACE, ' ', "·", "a space"},
    {GR_MARK_TAB, '\t', "→", "a tab"},
    {GR_MARK_CR, '\r', "<CR>", "a carriage return (\\r), as in Windows line endings"},
    {GR_MARK_NUL, '\0', "<NUL>", "a zero byte (\\0), such as the one that ends a C string"},
    {GR_MARK_NO_BREAK, 0xa0, "<NBSP>", "a no-break space, often pasted from a web page or PDF"},
    {GR_MARK_INVISIBLE, 0, "<U+...>", "an invisible character, such as a zero-width space"},
    {GR_MARK_BYTE, 0, "<0x..>", "a byte that is not text, often from uninitialised memory"},
};

static bool is_invisible(gunichar c)
{
    return !g_unichar_isprint(c) || g_unichar_isspace(c) || (c >= 0xfe00 && c <= 0xfe0f) ||
           (g_unichar_iszerowidth(c) && !g_unichar_ismark(c)) || c == 0xfffd;
}

static GrMarks append_character(GString *out, gunichar c)
{
    for (size_t i = 0; stand_ins[i].mark != GR_MARK_INVISIBLE; i++) {
        if (stand_ins[i].character == c) {
            g_string_append(out, stand_ins[i].symbol);
            return stand_ins[i].mark;
        }
    }
    if (!is_invisible(c)) {
        g_string_append_unichar(out, c);
        return 0;
    }
    /* U+FFFD is what repairing left of a stray byte. */
    g_string_append_printf(out, c == 0xfffd ? "<0x\?\?>" : "<U+%04X>", c);
    return c == 0xfffd ? GR_MARK_BYTE : GR_MARK_INVISIBLE;
}

GrMarks gr_visible_append(GString *out, GrSlice line, size_t focus, size_t width)
{
    size_t at = focus > width * 3 / 4 ? MIN(focus - width / 2, line.size) : 0;
    for (int i = 0; i < 3 && at > 0 && at < line.size && (line.data[at] & 0xc0) == 0x80; i++)
        at--;
    size_t end = MIN(line.size, at + width), trailing = line.size;
    while (trailing > 0 && (line.data[trailing - 1] == ' ' || line.data[trailing - 1] == '\r'))
        trailing--;

    GrMarks marks = 0;
    g_string_append(out, at > 0 ? "..." : "");
    while (at < end) {
        const char *start = line.data + at;
        gunichar c = *start ? g_utf8_get_char_validated(start, (gssize)MIN(line.size - at, 4)) : 0;
        bool is_character = g_unichar_validate(c);
        if (!is_character) {
            g_string_append_printf(out, "<0x%02X>", (guchar)*start);
            marks |= GR_MARK_BYTE;
        } else if (c == ' ' && at < trailing) {
            g_string_append_c(out, ' ');
        } else {
            marks |= append_character(out, c);
        }
        at += is_character ? g_utf8_skip[(guchar)*start] : 1;
    }
    g_string_append(out, at < line.size ? "..." : "");
    return marks;
}

char *gr_visible_quote(GrSlice line, size_t focus)
{
    GString *quoted = g_string_new("\"");
    gr_visible_append(quoted, line, focus, QUOTE_WIDTH);
    return g_string_free(g_string_append_c(quoted, '"'), false);
}

void gr_visible_append_legend(GString *out, GrMarks marks, const char *prefix)
{
    for (size_t i = 0; i < G_N_ELEMENTS(stand_ins); i++) {
        if (marks & stand_ins[i].mark)
            g_string_append_printf(out, "%s%s stands for %s\n", prefix, stand_ins[i].symbol,
                                   stand_ins[i].meaning);
    }
}
