#include "report/tally.h"

#include "base/list.h"
#include "base/text.h"
#include "report/wording.h"

#include <math.h>

enum {
    NAMES_PER_CAUSE = 3,
    NAMES_IN_SUMMARY = 20,
};

/* Far below any real difference in points, and far above the error of adding them up. */
static const double percent_noise = 1e-9;

static void cause_free(void *data)
{
    GrCause *cause = data;
    g_free(cause->reason);
    g_ptr_array_unref(cause->names);
    g_free(cause);
}

GrTally *gr_tally_new(void)
{
    GrTally *tally = g_new0(GrTally, 1);
    tally->percents = g_array_new(FALSE, FALSE, sizeof(double));
    tally->causes = g_ptr_array_new_with_free_func(cause_free);
    tally->cause_by_reason = g_hash_table_new(g_str_hash, g_str_equal);
    return tally;
}

void gr_tally_free(GrTally *tally)
{
    g_hash_table_unref(tally->cause_by_reason);
    g_ptr_array_unref(tally->causes);
    g_array_unref(tally->percents);
    g_free(tally);
}

static GrCause *cause_for(GrTally *tally, const char *reason)
{
    GrCause *cause = g_hash_table_lookup(tally->cause_by_reason, reason);
    if (cause)
        return cause;
    cause = g_new(GrCause, 1);
    *cause = (GrCause){g_strdup(reason), g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(tally->causes, cause);
    g_hash_table_insert(tally->cause_by_reason, cause->reason, cause);
    return cause;
}

void gr_tally_add(GrTally *tally, const GrResult *result)
{
    tally->count++;
    tally->failing +=
        result->error || (gr_result_has_total(result) && gr_result_share_earned(result) < 0.5);
    if (result->error) {
        g_ptr_array_add(cause_for(tally, result->error)->names, gr_text_line(result->submission));
        return;
    }
    tally->graded++;
    double percent = gr_result_percent(result);
    if (!isnan(percent))
        g_array_append_val(tally->percents, percent);
}

guint gr_tally_count_below(const GrTally *tally, double percent)
{
    guint count = 0;
    for (guint i = 0; i < tally->percents->len; i++)
        count += g_array_index(tally->percents, double, i) < percent - percent_noise;
    return count;
}

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

GrSpread gr_tally_spread(const GrTally *tally)
{
    g_autoptr(GArray) sorted = g_array_copy(tally->percents);
    g_array_sort(sorted, compare_doubles);
    const double *values = &g_array_index(sorted, double, 0);
    guint count = sorted->len;
    double sum = 0;
    for (guint i = 0; i < count; i++)
        sum += values[i];
    return (GrSpread){.mean = sum / count,
                      .median = (values[(count - 1) / 2] + values[count / 2]) / 2,
                      .lowest = values[0],
                      .highest = values[count - 1]};
}

static void append_statistics(GString *text, GrSpread spread)
{
    g_autofree char *mean = gr_say_percent(spread.mean);
    g_autofree char *median = gr_say_percent(spread.median);
    g_autofree char *lowest = gr_say_percent(spread.lowest);
    g_autofree char *highest = gr_say_percent(spread.highest);
    g_string_append_printf(text, ": mean %s, median %s, lowest %s, highest %s", mean, median,
                           lowest, highest);
}

char *gr_tally_describe(const GrTally *tally)
{
    GString *text = g_string_new("Graded ");
    if (tally->graded < tally->count)
        g_string_append_printf(text, "%u of ", tally->graded);
    g_string_append_printf(text, "%u submission%s", tally->count, gr_text_plural(tally->count));
    if (tally->percents->len > 0)
        append_statistics(text, gr_tally_spread(tally));
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

static char *join_names(const GPtrArray *names, guint most)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < MIN(names->len, most); i++)
        g_string_append_printf(text, "%s%s", i > 0 ? ", " : "", (const char *)names->pdata[i]);
    if (names->len > most)
        g_string_append_printf(text, " and %u more", names->len - most);
    return g_string_free(text, FALSE);
}

char *gr_tally_name_ungraded(const GrTally *tally)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    GR_EACH (const GrCause, cause, tally->causes)
        g_ptr_array_extend(names, cause->names, NULL, NULL);
    return names->len > 0 ? join_names(names, NAMES_IN_SUMMARY) : NULL;
}

char *gr_cause_describe(const GrCause *cause)
{
    g_autofree char *names = join_names(cause->names, NAMES_PER_CAUSE);
    if (cause->names->len == 1)
        return g_strdup_printf("%s: %s", names, cause->reason);
    return g_strdup_printf("%u submissions (%s): %s", cause->names->len, names, cause->reason);
}
