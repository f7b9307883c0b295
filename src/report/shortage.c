#include "report/shortage.h"

enum {
    MAX_NAMED = 12,
    MIN_FAILING = 2,
};

void gr_shortage_clear(GrShortage *shortage)
{
    g_free(shortage->build_command);
    g_strfreev(shortage->absent);
}

char *gr_shortage_names(const GrShortage *shortage)
{
    guint count = shortage->absent ? g_strv_length(shortage->absent) : 0;
    if (count == 0)
        return NULL;
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < MIN(count, MAX_NAMED); i++)
        g_string_append_printf(names, "%s%s", i > 0 ? ", " : "", shortage->absent[i]);
    if (count > MAX_NAMED)
        g_string_append_printf(names, " and %u more", count - MAX_NAMED);
    return g_string_free(names, FALSE);
}

char *gr_shortage_alarm(const GrShortage *shortage, const GrTally *tally)
{
    g_autofree char *names = shortage ? gr_shortage_names(shortage) : NULL;
    if (!names || tally->failing < MIN_FAILING || 2 * tally->failing <= tally->count)
        return NULL;
    return g_strdup_printf("%u of %u submissions failed or were not graded, and this machine lacks "
                           "what the assignment declares: %s. Run `%s` and grade again.",
                           tally->failing, tally->count, names, shortage->build_command);
}
