#include "formats/pawtograder/location.h"

#include <string.h>

typedef struct {
    guint64 first, last;
} Lines;

/* Takes `separator` and a number off the end of `text`. */
static bool take_number(char *text, char separator, guint64 *number)
{
    char *at = strrchr(text, separator);
    if (!at || !g_ascii_string_to_unsigned(at + 1, 10, 0, G_MAXUINT64, number, NULL))
        return false;
    *at = '\0';
    return true;
}

static bool lies_within(Lines inner, Lines outer)
{
    return outer.first <= inner.first && inner.last <= outer.last;
}

static bool is_class_or_inner(const char *name, const char *outer)
{
    size_t length = strlen(outer);
    return g_str_has_prefix(name, outer) && (name[length] == '\0' || name[length] == '$');
}

/* The entries p.Class:8-15 and name-8-15. */
static bool matches_lines(const char *entry, const char *location)
{
    g_autofree char *wanted = g_strdup(entry), *place = g_strdup(location);
    Lines range = {0}, lines = {0};
    if (!take_number(wanted, '-', &range.last) || !take_number(place, ':', &lines.last))
        return false;
    lines.first = lines.last;
    bool is_span = take_number(place, ':', &lines.first);
    if (take_number(wanted, ':', &range.first))
        return is_class_or_inner(place, wanted) && lies_within(lines, range);
    return is_span && take_number(wanted, '-', &range.first) && lies_within(lines, range);
}

bool gr_location_matches(const char *entry, const GrCase *mutant)
{
    const char *location = mutant->location ? mutant->location : "";
    bool names_class = !strchr(entry, ':') && g_str_has_prefix(location, entry);
    return names_class || strstr(mutant->name, entry) || matches_lines(entry, location);
}
