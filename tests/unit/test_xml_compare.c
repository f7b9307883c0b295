#include "base/error.h"
#include "base/text.h"
#include "runners/xml_compare.h"

#include <string.h>

#define DTD                                                                                        \
    "<!ELEMENT l (e*)> <!ENTITY % text '#PCDATA'> <!ELEMENT e (%text;|e)*>"                        \
    "<!ATTLIST e a CDATA #IMPLIED b CDATA #IMPLIED id ID #IMPLIED to IDREF #IMPLIED>"
#define EXPECTED "<l><e a='1' b='2'>x y</e><e><e>é</e><e>&lt;</e></e></l>"
#define FIRST "<e a='1' b='2'>x y</e>"
#define SECOND "<e><e>é</e><e>&lt;</e></e>"

static const struct level_case {
    const char *name, *actual;
    GrXmlLevel level;
    const char *words; /* in the reason or the diff */
} level_cases[] = {
    {"same", EXPECTED, GR_XML_SAME},
    {"siblings", "<l><e><e>&lt;</e><e>é</e></e>" FIRST "</l>", GR_XML_SAME},
    {"attributes", "<l><e b='2' a='1'>x y</e>" SECOND "</l>", GR_XML_SAME},
    {"space", "<l>\n <e a='1' b='2'>\n x y </e>\n" SECOND "</l>\n", GR_XML_SAME},
    {"comment", "<l><e a='1' b='2'>x<!-- c --><![CDATA[ y]]></e>" SECOND "</l>", GR_XML_SAME},
    {"inner-space", "<l><e a='1' b='2'>x  y</e>" SECOND "</l>", GR_XML_DIFFERENT, "x  y"},
    {"value", "<l><e a='2' b='1'>x y</e>" SECOND "</l>", GR_XML_DIFFERENT, "a=\"2\""},
    {"repeat", "<l>" FIRST FIRST SECOND "</l>", GR_XML_DIFFERENT, "+"},
    {"depth", "<l>" FIRST "<e/><e>é</e><e>&lt;</e></l>", GR_XML_DIFFERENT, "-"},
    {"root", FIRST, GR_XML_INVALID, "should be <l>"},
    {"element", "<l><z/></l>", GR_XML_INVALID, "does not follow the DTD"},
    {"attribute", "<l><e c='1'/></l>", GR_XML_INVALID, "attribute c"},
    {"reference", "<l><e id='a' to='b'/></l>", GR_XML_INVALID, "unknown ID"},
    {"doctype", "<!DOCTYPE l [<!ENTITY x SYSTEM 'absent'>]><l>&x;</l>", GR_XML_INVALID, "DOCTYPE"},
    {"two-roots", FIRST SECOND, GR_XML_MALFORMED, "Extra content"},
    {"text", "3", GR_XML_MALFORMED, "'<'"},
    {"empty", "", GR_XML_MALFORMED, "empty"},
};

static void test_level(const void *data)
{
    const struct level_case *c = data;
    g_auto(GrXmlVerdict) verdict = {0};
    g_assert_true(gr_xml_judge(&(GrXmlGoal){EXPECTED, DTD, "l"}, c->actual, &verdict, NULL));
    g_assert_cmpint(verdict.level, ==, c->level);
    if (c->words)
        g_assert_nonnull(strstr(verdict.reason ? verdict.reason : verdict.diff, c->words));
}

static const struct dtd_case {
    const char *name, *text, *words; /* of the refusal, or NULL */
} dtd_cases[] = {
    {"as-saved", "\xef\xbb\xbf<?xml version='1.0' encoding='UTF-8'?>\r\n<!ELEMENT l EMPTY>\r\n"},
    {"broken", "<!ELEMENT l (", "cannot be used"},
    {"empty", "", "cannot be used"},
    {"includes", "<!ENTITY % more SYSTEM 'absent.dtd'> %more;", "another file"},
    {"latin-1", "<!-- \xe9 -->", "not UTF-8"},
};

static void test_dtd(const void *data)
{
    const struct dtd_case *c = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) file = gr_bytes_from_text(c->text);
    g_autofree char *text = gr_xml_read_dtd(file, &error);
    if (!c->words) {
        g_assert_no_error(error);
        return;
    }
    g_assert_error(error, GR_ERROR, GR_ERROR_CONFIG);
    g_assert_nonnull(strstr(error->message, c->words));
}

static void test_broken_goal(void)
{
    g_autoptr(GError) error = NULL;
    g_auto(GrXmlVerdict) verdict = {0};
    g_assert_false(gr_xml_judge(&(GrXmlGoal){"<a/><a/>"}, "<a/>", &verdict, &error));
    g_assert_error(error, GR_ERROR, GR_ERROR_CONFIG);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(level_cases); i++) {
        g_autofree char *path = g_strconcat("/xml/level/", level_cases[i].name, NULL);
        g_test_add_data_func(path, &level_cases[i], test_level);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(dtd_cases); i++) {
        g_autofree char *path = g_strconcat("/xml/dtd/", dtd_cases[i].name, NULL);
        g_test_add_data_func(path, &dtd_cases[i], test_dtd);
    }
    g_test_add_func("/xml/broken-goal", test_broken_goal);
    return g_test_run();
}
