#include "base/list.h"
#include "roster/match.h"

#include <string.h>

#define CLASS                                                                                      \
    "name,username,email,student id,group\n"                                                       \
    "Ann Lee,alee,ann@example.edu,0042,Team 1\n"                                                   \
    "\"O'Brien, Zo\u00eb Mary\",mary-ann,zoe@example.edu,77,Team 1\n"                              \
    "Bo Ray,bray,bo@example.edu,008,\n"                                                            \
    "Bo Ray,bray2,bo@example.org,08,\n"
#define CANVAS "Student,ID,SIS User ID,Section\n\"Lee, Ann\",5,6,A\n\"Ray, Bo\",6,5,A\n"
#define WORKSHEET "Identifier,Full name,Grade,Grade can be changed\nParticipant 9,Ann Lee,,Yes\n"

static const struct match_case {
    const char *path, *roster;
    const char *entries; /* separated by | */
    GrPerson members[2]; /* of the first entry */
    /* For each entry the lines credited, then ? if unmatched and ! if ambiguous. */
    const char *expected;
} cases[] = {
    {"/match/entry/identifiers", CLASS, "ALee|zoe@example.edu|008", .expected = "2|3|4"},
    {"/match/entry/mailbox", CLASS, "zoe|bo", .expected = "3|!"},
    {"/match/entry/name", CLASS, "lee_ann|ZOE\u0308 MARY OBRIEN|Bo Ray", .expected = "2|3|!"},
    {"/match/entry/name-run-together", CLASS, "obrienzo\u00ebmary", .expected = "3"},
    {"/match/entry/near-is-not-enough", CLASS, "An Nlee|Zoe Mary OBrien|lee", .expected = "?|?|?"},
    {"/match/entry/lost-zeros", CLASS, "42|0077|8", .expected = "2|3|!"},
    {"/match/entry/other-zeros", CLASS, "042", .expected = "?"},
    {"/match/entry/two-for-one-row", CLASS, "alee|Ann Lee|bray", .expected = "!|!|4"},
    {"/match/entry/two-kinds-of-id", CANVAS, "5", .expected = "!"},
    {"/match/entry/classroom", CLASS, "cs-lab1-mary-ann|cs-lab1-x-alee", .expected = "3|?"},
    {"/match/entry/common-prefix", CLASS, "cs-hw-alee|cs-hw-bray|old-bray2", .expected = "2|4|?"},
    {"/match/entry/group", CLASS, "cs-lab1-team-1", .expected = "23"},
    {"/match/member/id-beats-name", CANVAS, "x", {{.name = "Ann Lee", .lms_id = "6"}}, "3"},
    {"/match/member/conflict", CANVAS, "x", {{.name = "Ann Lee", .lms_id = "7"}}, "?"},
    {"/match/member/kinds-stay-apart", CLASS, "77", {{.name = "Cy", .lms_id = "77"}}, "?"},
    {"/match/member/name-without-shared-id", CLASS, "x", {{.name = "leeann", .lms_id = "1"}}, "2"},
    {"/match/member/group", CLASS, "x", {{.username = "alee"}, {.username = "bray"}}, "24"},
    {"/match/member/stranger-in-group", CLASS, "x", {{.username = "alee"}, {.name = "Cy"}}, "2?"},
    {"/match/member/participant", WORKSHEET, "x", {{.participant_id = "9"}}, "2"},
    {"/match/member/team-number", WORKSHEET, "x", {{.name = "Red", .participant_id = "9"}}, "?"},
};

static char *summarise(const GrMatching *matching)
{
    GString *text = g_string_new(NULL);
    GR_EACH (const GrPairing, pairing, matching->pairings) {
        g_string_append(text, text->len > 0 ? "|" : "");
        GR_EACH (const GrStudent, student, pairing->students)
            g_string_append_printf(text, "%u", student->row->line);
        g_string_append(text, pairing->unmatched->len > 0 ? "?" : "");
        g_string_append(text, pairing->ambiguous->len > 0 ? "!" : "");
    }
    return g_string_free(text, FALSE);
}

static void test_match(const void *data)
{
    const struct match_case *c = data;
    g_autoptr(GBytes) content = g_bytes_new_static(c->roster, strlen(c->roster));
    g_autoptr(GError) error = NULL;
    g_autoptr(GrRoster) roster = gr_roster_parse("roster.csv", content, NULL, &error);
    g_assert_no_error(error);

    g_autoptr(GPtrArray) members = gr_people_new();
    for (size_t i = 0; i < G_N_ELEMENTS(c->members) && *gr_person_label(&c->members[i]); i++)
        gr_people_add(members, &c->members[i]);
    g_auto(GStrv) entries = g_strsplit(c->entries, "|", -1);
    guint count = g_strv_length(entries);
    g_autofree GrClaim *claims = g_new(GrClaim, count);
    for (guint i = 0; i < count; i++)
        claims[i] = (GrClaim){entries[i], i == 0 ? members : NULL};

    g_autoptr(GrMatching) matching =
        gr_roster_match(roster, claims, count, (const char *[]){"lab1", NULL});
    g_autofree char *actual = summarise(matching);
    g_assert_cmpstr(actual, ==, c->expected);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_test_add_data_func(cases[i].path, &cases[i], test_match);
    return g_test_run();
}
