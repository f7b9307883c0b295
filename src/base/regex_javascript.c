/* The syntax of a JavaScript RegExp with no flags, with the lenient rules that browsers and Node
 * apply. It works on UTF-16 units, so each surrogate has a stand-in that UTF-8 can carry. */
#include "base/regex_translation.h"

#include <string.h>

#define FIRST_SURROGATE 0xd800
#define LAST_SURROGATE 0xdfff
#define STAND_IN(unit) ((unit) + (0x10000 - FIRST_SURROGATE))
#define A_CLASS ((gunichar)-2)

typedef struct {
    GrTranslation *t;
    guint depth, groups_seen;
    /* References may point forwards, so a first pass finds these. */
    bool is_first_pass;
    guint groups;
    GHashTable *names; /* to group numbers */
} Parser;

static const GrSpan line_ends[] = {{'\n', '\n'}, {'\r', '\r'}, {0x2028, 0x2029}, {0, 0}};
static const GrSpan space[] = {
    {9, 13},          {32, 32},         {0xa0, 0xa0},     {0x1680, 0x1680},
    {0x2000, 0x200a}, {0x2028, 0x2029}, {0x202f, 0x202f}, {0x205f, 0x205f},
    {0x3000, 0x3000}, {0xfeff, 0xfeff}, {0, 0},
};

static void parse_alternatives(Parser *p);

static gunichar high_surrogate(gunichar c)
{
    return FIRST_SURROGATE + ((c - 0x10000) >> 10);
}

static gunichar low_surrogate(gunichar c)
{
    return 0xdc00 + (c & 0x3ff);
}

GBytes *gr_javascript_units(GBytes *text)
{
    size_t size = 0;
    const char *data = g_bytes_get_data(text, &size);
    GString *units = g_string_sized_new(size);
    for (size_t i = 0; i < size; i++) {
        if ((guchar)data[i] < 0xf0) {
            g_string_append_c(units, data[i]);
            continue;
        }
        gunichar c = g_utf8_get_char(data + i);
        g_string_append_unichar(units, STAND_IN(high_surrogate(c)));
        g_string_append_unichar(units, STAND_IN(low_surrogate(c)));
        i += 3;
    }
    return g_string_free_to_bytes(units);
}

static void add_range(GString *set, gunichar first, gunichar last)
{
    gr_set_add_range(set, first, MIN(last, 0xffff));
    if (first <= LAST_SURROGATE && last >= FIRST_SURROGATE)
        gr_set_add_range(set, STAND_IN(MAX(first, FIRST_SURROGATE)),
                         STAND_IN(MIN(last, LAST_SURROGATE)));
}

static bool add_class(GString *set, gunichar letter)
{
    static const struct {
        gunichar letter, negated;
        const GrSpan *ranges;
    } classes[] = {{'d', 'D', gr_ascii_digits}, {'s', 'S', space}, {'w', 'W', gr_ascii_word}};
    for (size_t i = 0; i < G_N_ELEMENTS(classes); i++) {
        if (letter == classes[i].letter || letter == classes[i].negated) {
            gr_set_add_ranges(set, classes[i].ranges, letter == classes[i].negated, add_range);
            return true;
        }
    }
    return false;
}

/* After `\c`. With no letter to follow, the backslash and the `c` stand for themselves. */
static gunichar parse_control(GrTranslation *t, bool in_set)
{
    gunichar c = gr_pattern_peek(t, 0);
    if (c < 128 && (g_ascii_isalpha(c) || (in_set && (g_ascii_isdigit(c) || c == '_'))))
        return gr_pattern_next(t) % 32;
    t->at--;
    return '\\';
}

/* After a backslash: returns the character meant, or A_CLASS having added it to `set`. */
static gunichar parse_escape(Parser *p, GString *set, bool in_set)
{
    gint64 value = 0;
    gunichar c = gr_pattern_peek(p->t, 0);
    if (gr_pattern_take_number(p->t, 8, c <= '3' ? 3 : 2, &value) > 0)
        return (gunichar)value;
    gr_pattern_next(p->t);
    if (add_class(set, c))
        return A_CLASS;
    if (c == 'c')
        return parse_control(p->t, in_set);
    if (c == 'x' || c == 'u') {
        guint start = p->t->at, digits = c == 'x' ? 2 : 4;
        if (gr_pattern_take_number(p->t, 16, digits, &value) == digits)
            return (gunichar)value;
        p->t->at = start;
    }
    if (c == GR_PATTERN_END || (c == 'k' && !p->is_first_pass && g_hash_table_size(p->names) > 0))
        gr_pattern_refuse(p->t, "bad escape");
    if (gr_pattern_control(c))
        return gr_pattern_control(c);
    return c == 'b' ? '\b' : c;
}

/* Adds the next character or class to `set`, and returns the character or A_CLASS. */
static gunichar parse_character(Parser *p, GString *set, bool in_set)
{
    gunichar c = gr_pattern_next(p->t);
    if (c == GR_PATTERN_END)
        gr_pattern_refuse(p->t, "a [ is not closed");
    if (c == '\\')
        c = parse_escape(p, set, in_set);
    if (c != A_CLASS)
        add_range(set, c, c);
    return c;
}

static void parse_set(Parser *p)
{
    g_autoptr(GString) set = g_string_new(NULL);
    bool negated = gr_pattern_take(p->t, "^");
    while (!p->t->problem && !gr_pattern_take(p->t, "]")) {
        gunichar first = parse_character(p, set, true);
        if (gr_pattern_peek(p->t, 1) == ']' || !gr_pattern_take(p->t, "-"))
            continue;
        gunichar last = parse_character(p, set, true);
        if (first == A_CLASS || last == A_CLASS)
            add_range(set, '-', '-');
        else if (first > last)
            gr_pattern_refuse(p->t, "bad character range");
        else
            add_range(set, first, last);
    }
    gr_pattern_write_set(p->t, set, negated);
}

static void parse_body(Parser *p, const char *opening)
{
    if (++p->depth > GR_PATTERN_MAX_DEPTH)
        gr_pattern_refuse(p->t, "groups are nested too deeply");
    g_string_append(p->t->out, opening);
    parse_alternatives(p);
    p->depth--;
    if (!gr_pattern_take(p->t, ")"))
        gr_pattern_refuse(p->t, "a ( is not closed");
    g_string_append_c(p->t->out, ')');
}

static bool parse_either_group(Parser *p, const char *one, const char *other)
{
    bool is_one = gr_pattern_take(p->t, one);
    if (!is_one && !gr_pattern_take(p->t, other))
        return false;
    parse_body(p, is_one ? one : other);
    return true;
}

static void parse_group(Parser *p)
{
    if (gr_pattern_take(p->t, "?:")) {
        parse_body(p, "(?:");
        return;
    }
    p->groups_seen++;
    if (gr_pattern_take(p->t, "?<")) {
        char *name = gr_pattern_take_name(p->t, '>', '$');
        if (!g_hash_table_insert(p->names, name, GUINT_TO_POINTER(p->groups_seen)) &&
            p->is_first_pass)
            gr_pattern_refuse(p->t, "two groups have the same name");
    } else if (gr_pattern_take(p->t, "?")) {
        gr_pattern_refuse(p->t, "unknown kind of group");
    }
    parse_body(p, "(");
}

static bool parse_backreference(Parser *p)
{
    guint start = p->t->at;
    gint64 group = 0;
    if (!p->is_first_pass && g_hash_table_size(p->names) > 0 && gr_pattern_take(p->t, "\\k<")) {
        g_autofree char *name = gr_pattern_take_name(p->t, '>', '$');
        group = GPOINTER_TO_UINT(g_hash_table_lookup(p->names, name));
    } else if (gr_pattern_take(p->t, "\\") && gr_pattern_peek(p->t, 0) != '0') {
        gr_pattern_take_number(p->t, 10, G_MAXUINT, &group);
    }
    if (group == 0 || group > p->groups) {
        p->t->at = start;
        return false;
    }
    gr_pattern_write_backreference(p->t, group);
    return true;
}

/* Those that may not be repeated. */
static bool parse_assertion(Parser *p)
{
    gunichar c = gr_pattern_peek(p->t, 0);
    if (c == '^' || c == '$') {
        g_string_append(p->t->out, gr_pattern_next(p->t) == '^' ? "\\A" : "\\z");
        return true;
    }
    bool negated = gr_pattern_take(p->t, "\\B");
    if (!negated && !gr_pattern_take(p->t, "\\b"))
        return parse_either_group(p, "(?<=", "(?<!");
    g_autoptr(GString) word = g_string_new(NULL);
    add_class(word, 'w');
    gr_pattern_write_boundary(p->t, word, negated);
    return true;
}

static void parse_atom(Parser *p)
{
    if (parse_either_group(p, "(?=", "(?!") || parse_backreference(p))
        return;
    if (gr_pattern_take(p->t, "(")) {
        parse_group(p);
    } else if (gr_pattern_take(p->t, "[")) {
        parse_set(p);
    } else {
        g_autoptr(GString) set = g_string_new(NULL);
        bool is_dot = gr_pattern_take(p->t, ".");
        if (is_dot)
            gr_set_add_ranges(set, line_ends, false, add_range);
        else
            parse_character(p, set, false);
        gr_pattern_write_set(p->t, set, is_dot);
    }
}

static void parse_term(Parser *p)
{
    GrSpan count;
    if (gr_pattern_take_repeat(p->t, false, &count))
        gr_pattern_refuse(p->t, "nothing to repeat");
    if (parse_assertion(p))
        return;
    parse_atom(p);
    if (gr_pattern_take_repeat(p->t, false, &count))
        gr_pattern_write_repeat(p->t, count, gr_pattern_take(p->t, "?") ? "?" : "");
}

static void parse_alternatives(Parser *p)
{
    for (gunichar c; (c = gr_pattern_peek(p->t, 0)) != GR_PATTERN_END && c != ')';) {
        if (gr_pattern_take(p->t, "|"))
            g_string_append(p->t->out, GR_PATTERN_METER "|");
        else
            parse_term(p);
    }
    g_string_append(p->t->out, GR_PATTERN_METER);
}

static void split_into_units(GrTranslation *t)
{
    g_autoptr(GArray) characters = t->source;
    t->source = g_array_new(false, false, sizeof(gunichar));
    for (guint i = 0; i < characters->len; i++) {
        gunichar c = g_array_index(characters, gunichar, i);
        if (c > 0xffff)
            g_array_append_vals(t->source, (gunichar[]){high_surrogate(c), low_surrogate(c)}, 2);
        else
            g_array_append_val(t->source, c);
    }
}

static void parse_pattern(Parser *p)
{
    p->t->at = p->groups_seen = 0;
    g_string_truncate(p->t->out, 0);
    /* A search finds the same without a leading `.*`, which would rescan each line many times. */
    if (!gr_pattern_take(p->t, ".*?"))
        gr_pattern_take(p->t, ".*");
    parse_alternatives(p);
    if (gr_pattern_take(p->t, ")"))
        gr_pattern_refuse(p->t, "a ) closes nothing");
}

void gr_translate_javascript(GrTranslation *t)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Parser p = {.t = t, .is_first_pass = true, .names = names};
    split_into_units(t);
    parse_pattern(&p);
    p.is_first_pass = false;
    p.groups = p.groups_seen;
    parse_pattern(&p);
}
