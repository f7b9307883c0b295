#include "base/list.h"
#include "formats/markus/records.h"

#define FIELDS(name, earned, total, status)                                                        \
    "<name>" name "</name><marks_earned>" earned "</marks_earned><marks_total>" total              \
    "</marks_total><status>" status "</status>"
#define XML(name, earned, total, status) "<test>" FIELDS(name, earned, total, status) "</test>"
#define SAYING(text) "<test><actual>" text "</actual>" FIELDS("a", "1", "1", "pass") "</test>"
#define JSON(name, earned, total, status)                                                          \
    "{\"name\": \"" name "\", \"output\": \"\", \"marks_earned\": " earned                         \
    ",\n\"marks_total\": " total ", \"status\": \"" status "\"}"

static const struct record_case {
    const char *path;
    bool is_2018;
    const char *printed, *rows;
    guint notes;
} cases[] = {
    {"/xml/nothing", true, "", ""},
    {"/xml/statuses-keep-marks", true,
     XML("a", " 1.5 ", "2", "partial") XML("b", "1", "2", "fail") XML("c", "1", "1", " error\n"),
     "a partial 1.5/2;b fail 1/2;c fail 1/1;"},
    {"/xml/bonus", true, XML("a", "3", "2", "pass"), "a pass 3/2;", 1},
    {"/xml/repeated-name", true, XML("a", "1", "1", "pass") XML("a", "1", "1", "pass"),
     "a pass 1/1;a pass 1/1;", 1},
    {"/xml/unknown-status", true, XML("a", "2", "2", "great"), "a fail 0/2;", 1},
    {"/xml/no-marks", true, XML("a", "", "2", "pass"), "a fail 0/2;", 1},
    {"/xml/negative-marks", true, XML("a", "-1", "2", "pass"), "a fail 0/2;", 1},
    {"/xml/no-total", true,
     "<test><status>pass</status><marks_earned>2</marks_earned><name>a</name></test>",
     "a pass 2/2;", 1},
    {"/xml/error-all", true,
     XML("a", "1", "2", "partial") XML("b", "1", "4", "error_all") XML("c", "8", "8", "pass"),
     "a fail 0/2;b fail 0/0;"},
    {"/xml/no-name", true, XML("a", "1", "1", "pass") XML("", "1", "4", "pass"),
     "a fail 0/1;All tests fail 0/0;"},
    {"/xml/noise", true, "<test> 1 < 2 &\xff" XML("a", "1", "1", "pass") "<test><name>cut",
     "a pass 1/1;"},
    {"/xml/entities", true, SAYING("&lt;&#65;&#x42;&amp;lt;&nbsp;&#0; & <b>"),
     "a pass 1/1 <AB&lt;&nbsp;&#0; & <b>;"},
    {"/xml/cdata", true, SAYING("<![CDATA[</actual>&lt;]]>"), "a pass 1/1 </actual>&lt;;"},
    {"/xml/tags-in-a-field", true, SAYING("</test><test><status>x"),
     "a pass 1/1 </test><test><status>x;"},
    {"/either/xml-first", true, XML("a", "1", "1", "pass") JSON("b", "1", "1", "pass"),
     "a pass 1/1;"},
    {"/either/json-first", true, JSON("b", "1", "1", "pass") XML("a", "1", "1", "pass"),
     "b pass 1/1;"},
    {"/either/object-is-no-record", true, "{\"name\": \"Ann\"}" XML("a", "1", "1", "pass"),
     "a pass 1/1;"},
    {"/json/error-all-in-2018", true, JSON("a", "1", "1", "pass") JSON("b", "0", "1", "error_all"),
     "a fail 0/1;b fail 0/0;"},
    {"/json/error-all-today", false, JSON("a", "1", "1", "pass") JSON("b", "0", "1", "error_all"),
     "a pass 1/1;b fail 0/1;"},
    {"/json/lists-go-whole", false,
     "{oops [" JSON("a", "1", "1", "pass") "] 12" JSON("b", "1", "1", "pass") "x", "b pass 1/1;"},
    {"/json/dropped", false,
     JSON("a", "1", "1", "pass") JSON("a", "5", "5", "pass")
         JSON("b", "-1", "1", "fail") "{\"name\": \"c\"}",
     "a pass 1/1;", 3},
    {"/json/field-is-no-test", false, "{\"tags\": [], \"name\": \"a\"}", ""},
    {"/json/surrogates", false, JSON("\\udcff\\ud83d\\ude00\\\\udcff", "1", "1", "pass"),
     "\ufffd\U0001F600\\udcff pass 1/1;"},
};

static char *describe(const GrOutcome *outcome)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; outcome->reported && i < outcome->reported->rows->len; i++) {
        const GrRow *row = outcome->reported->rows->pdata[i];
        g_string_append_printf(text, "%s %s %g/%g", row->name, gr_status_names[row->status],
                               row->score, row->max_score);
        GR_EACH (const GrDetail, detail, row->feedback.details)
            g_string_append_printf(text, " %s", detail->text);
        g_string_append_c(text, ';');
    }
    return g_string_free(text, false);
}

static void test_records(const void *data)
{
    const struct record_case *c = data;
    g_autoptr(GBytes) printed = g_bytes_new_static(c->printed, strlen(c->printed));
    g_autoptr(GrOutcome) outcome = gr_outcome_new(GR_STATUS_FAIL);
    gr_markus_read_records(printed, c->is_2018, outcome);
    g_autofree char *rows = describe(outcome);
    g_assert_cmpstr(rows, ==, c->rows);
    g_assert_cmpuint(outcome->notices->len, ==, c->notes);
}

static void test_unclosed_floods_lose_no_record(void)
{
    static const char *const floods[] = {"[", "<test><input>", "<test><input><![CDATA["};
    for (size_t i = 0; i < G_N_ELEMENTS(floods); i++) {
        GString *text = g_string_new(NULL);
        while (text->len < 300000)
            g_string_append(text, floods[i]);
        g_autoptr(GBytes) printed =
            g_string_free_to_bytes(g_string_append(text, "x" JSON("a", "1", "1", "pass")));
        g_autoptr(GrOutcome) outcome = gr_outcome_new(GR_STATUS_FAIL);
        gr_markus_read_records(printed, false, outcome);
        g_autofree char *rows = describe(outcome);
        g_assert_cmpstr(rows, ==, "a pass 1/1;");
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_test_add_data_func(cases[i].path, &cases[i], test_records);
    g_test_add_func("/floods", test_unclosed_floods_lose_no_record);
    return g_test_run();
}
