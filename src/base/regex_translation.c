#include "base/regex_translation.h"

#include <string.h>

#define LAST_CHARACTER 0x10ffff

const GrSpan gr_ascii_digits[] = {{'0', '9'}, {0, 0}};
const GrSpan gr_ascii_word[] = {{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}, {0, 0}};

gunichar gr_pattern_peek(const GrTranslation *t, guint ahead)
{
    if (t->problem || t->at + ahead >= t->source->len)
        return GR_PATTERN_END;
    return g_array_index(t->source, gunichar, t->at + ahead);
}

gunichar gr_pattern_next(GrTranslation *t)
{
    gunichar c = gr_pattern_peek(t, 0);
    t->at += c != GR_PATTERN_END;
    return c;
}

bool gr_pattern_take(GrTranslation *t, const char *ascii)
{
    guint length = 0;
    for (; ascii[length]; length++) {
        if (gr_pattern_peek(t, length) != (guchar)ascii[length])
            return false;
    }
    t->at += length;
    return true;
}

guint gr_pattern_take_number(GrTranslation *t, int base, guint max_digits, gint64 *value)
{
    guint count = 0;
    for (*value = 0; count < max_digits; count++, t->at++) {
        gunichar c = gr_pattern_peek(t, 0);
        int digit = c < 128 ? g_ascii_xdigit_value((char)c) : -1;
        if (digit < 0 || digit >= base)
            break;
        *value = MIN(*value * base + digit, G_MAXINT32);
    }
    return count;
}

char *gr_pattern_take_name(GrTranslation *t, char closer, char extra_letter)
{
    GString *name = g_string_new(NULL);
    for (gunichar c; (c = gr_pattern_peek(t, 0)) != GR_PATTERN_END; t->at++) {
        bool starts = g_unichar_isalpha(c) || c == '_' || c == (guchar)extra_letter;
        if (!starts && !(name->len > 0 && (g_unichar_isdigit(c) || g_unichar_ismark(c))))
            break;
        g_string_append_unichar(name, c);
    }
    if (name->len == 0 || gr_pattern_next(t) != (guchar)closer)
        gr_pattern_refuse(t, "bad group name");
    return g_string_free(name, false);
}

void gr_pattern_refuse(GrTranslation *t, const char *problem)
{
    if (t->problem)
        return;
    t->problem = problem;
    t->problem_at = t->at;
}

gunichar gr_pattern_control(gunichar letter)
{
    static const char controls[128] = {
        ['f'] = '\f', ['n'] = '\n', ['r'] = '\r', ['t'] = '\t', ['v'] = '\v'};
    return letter < sizeof controls ? (guchar)controls[letter] : 0;
}

static bool take_braces(GrTranslation *t, bool min_is_optional, GrSpan *count)
{
    if (!gr_pattern_take(t, "{"))
        return false;
    bool has_min = gr_pattern_take_number(t, 10, G_MAXUINT, &count->min) > 0;
    bool has_comma = gr_pattern_take(t, ",");
    count->max = count->min;
    if (has_comma && gr_pattern_take_number(t, 10, G_MAXUINT, &count->max) == 0)
        count->max = GR_PATTERN_UNBOUNDED;
    return (has_min || (has_comma && min_is_optional)) && gr_pattern_take(t, "}");
}

bool gr_pattern_take_repeat(GrTranslation *t, bool min_is_optional, GrSpan *count)
{
    gunichar c = gr_pattern_peek(t, 0);
    if (c == '*' || c == '+' || c == '?') {
        *count = (GrSpan){c == '+', c == '?' ? 1 : GR_PATTERN_UNBOUNDED};
        t->at++;
        return true;
    }
    guint start = t->at;
    if (take_braces(t, min_is_optional, count))
        return true;
    t->at = start;
    return false;
}

void gr_pattern_write_repeat(GrTranslation *t, GrSpan count, const char *manner)
{
    if (count.min > count.max)
        gr_pattern_refuse(t, "the counts of a repeat are out of order");
    g_string_append_printf(t->out, "{%" G_GINT64_FORMAT ",", count.min);
    if (count.max != GR_PATTERN_UNBOUNDED)
        g_string_append_printf(t->out, "%" G_GINT64_FORMAT, count.max);
    g_string_append_printf(t->out, "}%s" GR_PATTERN_METER, manner);
    t->largest_count = MAX(t->largest_count, count.min);
}

void gr_pattern_write_backreference(GrTranslation *t, gint64 group)
{
    /* PCRE2 fails `\1+` for an unset group even where `\1` would match; in a group it does not. */
    g_string_append_printf(t->out, "(?:\\g{%" G_GINT64_FORMAT "}" GR_PATTERN_METER ")", group);
    t->has_backreference = true;
}

void gr_set_add_range(GString *set, gunichar first, gunichar last)
{
    /* No text holds a surrogate, and PCRE2 refuses one as the end of a range. */
    if (first >= 0xd800 && first <= 0xdfff)
        first = 0xe000;
    if (last >= 0xd800 && last <= 0xdfff)
        last = 0xd7ff;
    if (first <= last)
        g_string_append_printf(set, "\\x{%x}", first);
    if (first < last)
        g_string_append_printf(set, "-\\x{%x}", last);
}

void gr_set_add_ranges(GString *set, const GrSpan *ranges, bool negated, GrRangeWriter write)
{
    gunichar next = 0;
    for (; ranges->max; ranges++) {
        if (negated)
            write(set, next, (gunichar)ranges->min - 1);
        else
            write(set, (gunichar)ranges->min, (gunichar)ranges->max);
        next = (gunichar)ranges->max + 1;
    }
    if (negated)
        write(set, next, LAST_CHARACTER);
}

void gr_pattern_write_set(GrTranslation *t, const GString *set, bool negated)
{
    if (set->len == 0)
        g_string_append_printf(t->out, "[%s\\x{0}-\\x{%x}]", negated ? "" : "^", LAST_CHARACTER);
    else
        g_string_append_printf(t->out, "[%s%s]", negated ? "^" : "", set->str);
}

void gr_pattern_write_boundary(GrTranslation *t, const GString *word, bool negated)
{
    g_string_append_printf(t->out, "(?(?<=[%s])(?%c[%s])|(?%c[%s]))", word->str,
                           negated ? '=' : '!', word->str, negated ? '!' : '=', word->str);
}
