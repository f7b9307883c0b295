#include "base/error.h"
#include "base/list.h"
#include "base/text.h"
#include "runners/reports.h"

typedef enum {
    BY_SUITE,
    BY_CLASS,
    CHECKSTYLE,
    PIT,
    MUTANT,
    JACOCO
} Reader;

#define SUITE(cases) "<testsuite name='S'>" cases "</testsuite>"
#define COLUMNS "GROUP,PACKAGE,CLASS,BRANCH_MISSED,BRANCH_COVERED"

static const struct report_case {
    const char *path;
    Reader reader;
    const char *report, *expected;
} cases[] = {
    {"/junit/named-by-suite", BY_SUITE, SUITE("<testcase classname='C' name='a()'/>"),
     "S.a() pass;"},
    {"/junit/named-by-class", BY_CLASS,
     SUITE("<testcase classname='C' name='a'/><testcase name='b'/>"), "C.a pass;S.b pass;"},
    {"/junit/lone-suite-in-suites", BY_SUITE,
     "<testsuites>" SUITE("<testcase name='a'/>") "</testsuites>", "S.a pass;"},
    {"/junit/nested-suites", BY_SUITE,
     SUITE("<testsuite name='T'><testcase name='a'/></testsuite><testcase name='b'/>"),
     "T.a pass;S.b pass;"},
    {"/junit/empty-failure-fails", BY_SUITE, SUITE("<testcase name='a'><failure/></testcase>"),
     "S.a fail;"},
    {"/junit/error-fails", BY_SUITE, SUITE("<testcase name='a'><error message='m'/></testcase>"),
     "S.a fail m;"},
    {"/junit/skip-is-no-pass", BY_SUITE,
     SUITE("<testcase name='a'><skipped/></testcase><testcase name='b' status='notrun'/>"),
     "S.a skipped;S.b skipped;"},
    {"/junit/control-bytes", BY_SUITE,
     SUITE("<testcase name='a'><failure>\x1b&#27;&#x0;\xff&lt;</failure></testcase>"),
     "S.a fail \\x1b\\x1b\\x00\uFFFD<;"},
    {"/junit/bom-and-crlf", BY_SUITE,
     "\xef\xbb\xbf<?xml version='1.0'?>\r\n" SUITE(
         "<testcase\r\nname='a'><failure>x\r\ny</failure></testcase>"),
     "S.a fail x\ny;"},
    {"/junit/doctype-in-output", BY_SUITE,
     SUITE("<testcase name='a'><failure><![CDATA[<!DOCTYPE html>]]></failure></testcase>"),
     "S.a fail <!DOCTYPE html>;"},
    {"/junit/doctype", BY_SUITE, "<!DOCTYPE t [<!ENTITY e 'x'>]>" SUITE(""),
     "!it has a DOCTYPE, which no report needs"},
    {"/junit/entity", BY_SUITE, SUITE("&e;"), "!it is not well-formed XML (line 1)"},
    {"/junit/cut-short", BY_SUITE, "<testsuite>\n<testcase name='a'/>",
     "!it is not well-formed XML (line 2)"},
    {"/junit/empty", BY_SUITE, "", "!it is not well-formed XML (line 1)"},
    {"/junit/other-root", BY_SUITE, "<html/>", "!its root element is not <testsuite>"},
    {"/checkstyle/any-severity", CHECKSTYLE,
     "<checkstyle><file name='/gradus/work/src/A.java'><error line='3' severity='info' "
     "message='Too long.' source='a.b.LineLength'/></file><file name='B.java'/></checkstyle>",
     "src/A.java:3 Too long. [LineLength];"},
    {"/pit/only-killed-counts", PIT,
     "<mutations><mutation status='KILLED'><mutatedClass>p.A</mutatedClass><lineNumber>4"
     "</lineNumber><mutator>M</mutator><killingTest>t</killingTest></mutation>"
     "<mutation detected='true' status='TIMED_OUT'><mutatedClass>p.B</mutatedClass>"
     "<lineNumber>0</lineNumber><mutator>N</mutator><killingTest/></mutation></mutations>",
     "M pass KILLED by t p.A:4;N fail TIMED_OUT p.B:0;"},
    {"/mutant/detected", MUTANT,
     "{\"name\":\"m\",\"location\":\"f:1:2\",\"status\":\"pass\",\"tests\":[\"a\",\"b\"]}",
     "m pass Tests: a, b f:1:2;"},
    {"/mutant/survived", MUTANT,
     "{\"name\":\"m\",\"location\":\"f\",\"status\":\"fail\",\"prompt\":\"Try 0\"}",
     "m fail f Try 0;"},
    {"/mutant/incomplete", MUTANT, "{\"name\":\"m\"}",
     "!it is not an object with the texts 'name', 'location' and 'status'"},
    {"/jacoco/totals-are-added", JACOCO, COLUMNS "\r\ng,p,A,0,6\r\ng,p,B,0,0\r\ng,p,C,3,1\r\n",
     "Total: 7 / 10 branches (70%)\np.A: 6 / 6 branches (100%)\np.C: 1 / 4 branches (25%)\n"},
    {"/jacoco/empty", JACOCO, "", "!it has no column PACKAGE"},
    {"/jacoco/short-row", JACOCO, COLUMNS "\ng,p,A\n", "!line 2 lacks a count of branches"},
};

static char *describe(const GrOutcome *outcome)
{
    GString *text = g_string_new(NULL);
    GR_EACH (const GrCase, item, outcome->cases) {
        g_string_append_printf(text, "%s %s", item->name, gr_status_names[item->status]);
        const char *parts[] = {item->output, item->location, item->hint};
        for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
            if (parts[i])
                g_string_append_printf(text, " %s", parts[i]);
        }
        g_string_append_c(text, ';');
    }
    GR_EACH (const GrAnnotation, item, outcome->annotations)
        g_string_append_printf(text, "%s:%d %s;", item->file, item->line, item->text);
    return g_string_free(text, false);
}

/* Returns what was read, or "!" and the error. */
static char *read_report(Reader reader, const char *text)
{
    g_autoptr(GBytes) report = gr_bytes_from_text(text);
    g_autoptr(GrOutcome) outcome = gr_outcome_new(GR_STATUS_FAIL);
    g_autoptr(GError) error = NULL;
    char *summary = NULL;
    if (reader == JACOCO)
        summary = gr_jacoco_csv_summarise(report, &error);
    else if (reader == CHECKSTYLE)
        gr_checkstyle_xml_read(report, outcome->annotations, &error);
    else if (reader == PIT)
        gr_pit_xml_read(report, outcome, &error);
    else if (reader == MUTANT)
        gr_mutant_json_read(report, outcome, &error);
    else
        gr_junit_xml_read(report, reader == BY_CLASS ? GR_JUNIT_BY_CLASS : GR_JUNIT_BY_SUITE,
                          outcome, &error);
    if (!error)
        return summary ? summary : describe(outcome);
    g_assert_error(error, GR_ERROR, GR_ERROR_INPUT);
    g_assert_cmpuint(outcome->cases->len, ==, 0);
    return g_strconcat("!", error->message, NULL);
}

static void test_report(const void *data)
{
    const struct report_case *c = data;
    g_autofree char *actual = read_report(c->reader, c->report);
    g_assert_cmpstr(actual, ==, c->expected);
}

static void expect_refusal(const char *text, const char *start)
{
    g_autofree char *actual = read_report(BY_SUITE, text);
    g_assert_true(g_str_has_prefix(actual, start));
}

static void test_limits(void)
{
    g_autofree char *large = g_strnfill(GR_REPORT_MAX_BYTES + 1, ' ');
    expect_refusal(large, "!it is larger than 16 MiB");

    g_autoptr(GString) wide = g_string_new("<testsuite");
    g_autoptr(GString) deep = g_string_new(NULL);
    for (int i = 0; i < 300; i++) {
        g_string_append_printf(wide, " a%d='>'", i);
        g_string_prepend(deep, "<testsuite><testcase name='a'/>");
        g_string_append(deep, "</testsuite>");
    }
    expect_refusal(g_string_append(wide, "/>")->str, "!it has more than");
    expect_refusal(deep->str, "!its suites are nested");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_test_add_data_func(cases[i].path, &cases[i], test_report);
    g_test_add_func("/junit/limits", test_limits);
    return g_test_run();
}
