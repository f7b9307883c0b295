/* What the class report takes from beyond the scores. The pages as a whole are tested end to end.
 */
#include "report/report.h"

#include <string.h>

static const struct page_case {
    const char *path;
    const char *topic, *entry; /* the entry must lie inside the topic */
} cases[] = {
    {"/html/unmatched", "Not found in the roster", "<bdi>stranger</bdi>"},
    {"/html/ambiguous", "Ambiguous in the roster", "fits two &lt;rows&gt;"},
    {"/html/non-submitter", "No submission", "<bdi>Bob Ray</bdi>"},
    {"/html/warning", "Warnings", "no test has points"},
    {"/html/late-mark-under-roster-name", "Late marks to check", "<bdi>Ann Lee</bdi>"},
    {"/html/unresolved-repair", "Missing files and packaging", "None was chosen."},
};

static void add_doubt(GPtrArray *doubts, const char *submission, const char *reason)
{
    GrDoubt doubt = {g_strdup(submission), g_strdup(reason)};
    g_ptr_array_add(doubts, g_memdup2(&doubt, sizeof doubt));
}

static char *class_report(void)
{
    g_autoptr(GrAttention) attention = gr_attention_new();
    GPtrArray *credited = gr_people_new();
    gr_people_add(credited, &(GrPerson){.name = "Ann Lee"});
    g_hash_table_insert(attention->credited, g_strdup("ann"), credited);
    gr_people_add(attention->non_submitters, &(GrPerson){.name = "Bob Ray"});
    add_doubt(attention->unmatched, "stranger", "matches nobody");
    add_doubt(attention->ambiguous, "twin", "fits two <rows>");
    g_autoptr(GPtrArray) warnings = g_ptr_array_new();
    g_ptr_array_add(warnings, "no test has points");

    g_autoptr(GrResult) result = gr_result_new("lab", "ann");
    result->max_score = 1;
    result->is_marked_late = true;
    gr_notices_add(result->notices, "None was chosen.");
    GrReportOptions options = {
        .assignment = "lab", .is_class = true, .attention = attention, .warnings = warnings};
    return gr_report_one(gr_writer_find("html", NULL), &options, result);
}

static void test_topic(const void *data)
{
    const struct page_case *c = data;
    g_autofree char *page = class_report();
    const char *topic = strstr(page, c->topic);
    g_assert_nonnull(topic);
    g_assert_nonnull(g_strstr_len(topic, strstr(topic, "</details>") - topic, c->entry));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_test_add_data_func(cases[i].path, &cases[i], test_topic);
    return g_test_run();
}
