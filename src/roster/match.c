#include "roster/match.h"

#include "base/archive.h"
#include "base/list.h"
#include "base/text.h"
#include "roster/index.h"

#include <string.h>

enum {
    MAX_LISTED = 4,
};

typedef struct {
    GrRosterIndex *index;
    const char *const *slugs;
    GHashTable *prefixes; /* "a-b-" to the number of submissions whose name begins so */
    size_t count;         /* of submissions */
    GHashTable *claimed;  /* a GrStudent to the GPtrArray of GrPairing that may be theirs */
    guint lost_zeros;
} Matcher;

/* What one search found. */
typedef struct {
    GPtrArray *students;
    bool is_group, has_lost_zeros;
    const GrStudent *refused; /* NULL, or one that fits but for an identifier */
} Found;

static bool fits(const GrPerson *member, const GrPerson *listed, GrKey key)
{
    for (GrKey stronger = 0; stronger < key; stronger++) {
        if (gr_people_conflict(member, listed, stronger))
            return false;
    }
    /* Moodle puts a team's number where a participant's would be. */
    return key != GR_KEY_PARTICIPANT_ID || !member->name || !listed->name ||
           gr_names_share_a_word(member->name, listed->name);
}

/* A shared first name must not carry a participant number past the row with the whole name. */
static bool is_named_elsewhere(const Matcher *matcher, const GrPerson *member,
                               const GrStudent *student)
{
    g_autoptr(GPtrArray) namesakes = g_ptr_array_new();
    if (member->name)
        gr_roster_index_find(matcher->index, GR_KEY_NAME, member->name, false, namesakes);
    return namesakes->len > 0 && !g_ptr_array_find(namesakes, student, NULL);
}

static void find_member(const Matcher *matcher, const GrPerson *member, Found *found)
{
    for (GrKey key = 0; key <= GR_KEY_NAME; key++) {
        const char *text = gr_person_key(member, key);
        if (!text)
            continue;
        gr_roster_index_find(matcher->index, key, text, false, found->students);
        found->has_lost_zeros = found->students->len == 0;
        if (found->has_lost_zeros)
            gr_roster_index_find(matcher->index, key, text, true, found->students);
        GR_EACH (const GrStudent, student, found->students) {
            if (fits(member, &student->person, key) &&
                (key != GR_KEY_PARTICIPANT_ID || !is_named_elsewhere(matcher, member, student)))
                return;
            found->refused = student;
        }
        g_ptr_array_set_size(found->students, 0);
    }
    *found = (Found){.students = found->students, .refused = found->refused, .is_group = true};
    if (member->name)
        gr_roster_index_find(matcher->index, GR_KEY_GROUP, member->name, false, found->students);
}

static void count_prefixes(Matcher *matcher, const char *name)
{
    for (const char *dash = strchr(name, '-'); dash; dash = strchr(dash + 1, '-')) {
        char *prefix = g_strndup(name, (size_t)(dash + 1 - name));
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(matcher->prefixes, prefix));
        g_hash_table_insert(matcher->prefixes, prefix, GUINT_TO_POINTER(count + 1));
    }
}

static bool ends_with_slug(const Matcher *matcher, const char *prefix)
{
    g_autofree char *dashed = g_strconcat("-", prefix, NULL);
    g_autofree char *text = g_ascii_strdown(dashed, -1);
    for (size_t i = 0; matcher->slugs[i]; i++) {
        g_autofree char *slug = g_ascii_strdown(matcher->slugs[i], -1);
        g_autofree char *ending = g_strconcat("-", slug, "-", NULL);
        if (g_str_has_suffix(text, ending))
            return true;
    }
    return false;
}

/* A username may hold dashes too, so CLASSROOM-SLUG- must end in the assignment's name or be
 * common to most of the class. */
static void find_after_prefix(const Matcher *matcher, const char *name, GrKey key, GPtrArray *found)
{
    for (const char *dash = strchr(name, '-'); dash; dash = strchr(dash + 1, '-')) {
        g_autofree char *prefix = g_strndup(name, (size_t)(dash + 1 - name));
        size_t sharing = GPOINTER_TO_UINT(g_hash_table_lookup(matcher->prefixes, prefix));
        bool is_common = dash != strchr(name, '-') && sharing > 1 && 2 * sharing > matcher->count;
        bool is_named = ends_with_slug(matcher, prefix);
        if (is_named || is_common)
            gr_roster_index_find(matcher->index, key, dash + 1, false, found);
        if (is_named && found->len > 0)
            return;
    }
}

/* Each line is tried only if those above it found nobody. */
static const struct {
    guint keys; /* a bit for each GrKey */
    bool ignores_zeros, is_after_prefix;
} entry_searches[] = {
    {1U << GR_KEY_USERNAME | 1U << GR_KEY_EMAIL | 1U << GR_KEY_STUDENT_ID | 1U << GR_KEY_LMS_ID},
    {1U << GR_KEY_MAILBOX},
    {1U << GR_KEY_USERNAME | 1U << GR_KEY_STUDENT_ID, .ignores_zeros = true},
    {1U << GR_KEY_NAME},
    {1U << GR_KEY_USERNAME, .is_after_prefix = true},
    {1U << GR_KEY_GROUP},
    {1U << GR_KEY_GROUP, .is_after_prefix = true},
};

static void find_entry(const Matcher *matcher, const char *entry, Found *found)
{
    g_autofree char *name = g_strndup(entry, strlen(entry) - gr_archive_suffix_length(entry));
    for (size_t i = 0; i < G_N_ELEMENTS(entry_searches) && found->students->len == 0; i++) {
        found->has_lost_zeros = entry_searches[i].ignores_zeros;
        found->is_group = entry_searches[i].keys == 1U << GR_KEY_GROUP;
        for (GrKey key = 0; key < GR_KEY_COUNT; key++) {
            if (!(entry_searches[i].keys & 1U << key))
                continue;
            if (entry_searches[i].is_after_prefix)
                find_after_prefix(matcher, name, key, found->students);
            else
                gr_roster_index_find(matcher->index, key, name, found->has_lost_zeros,
                                     found->students);
        }
    }
}

static char *describe_rows(const GPtrArray *students)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < MIN(students->len, MAX_LISTED); i++) {
        const GrStudent *student = students->pdata[i];
        g_string_append_printf(text, "%s%s (line %u)", i > 0 ? " or " : "",
                               gr_person_label(&student->person), student->row->line);
    }
    if (students->len > MAX_LISTED)
        g_string_append_printf(text, " or %u more", students->len - MAX_LISTED);
    return g_string_free(text, FALSE);
}

static char *explain_miss(const char *who, const GrStudent *refused)
{
    if (!refused)
        return g_strdup_printf("%smatches nobody in the roster", who);
    return g_strdup_printf("%sresembles %s (line %u), but their details differ", who,
                           gr_person_label(&refused->person), refused->row->line);
}

static void claim_student(Matcher *matcher, GrStudent *student, GrPairing *pairing)
{
    GPtrArray *pairings = g_hash_table_lookup(matcher->claimed, student);
    if (!pairings) {
        pairings = g_ptr_array_new();
        g_hash_table_insert(matcher->claimed, student, pairings);
    }
    if (pairing && !g_ptr_array_find(pairing->students, student, NULL)) {
        g_ptr_array_add(pairings, pairing);
        g_ptr_array_add(pairing->students, student);
    }
}

/* `who` is "", or names one member of a group. */
static void record(Matcher *matcher, GrPairing *pairing, const char *who, const Found *found)
{
    guint count = found->students->len;
    bool is_certain = count == 1 || found->is_group;
    GR_EACH (GrStudent, student, found->students)
        claim_student(matcher, student, is_certain ? pairing : NULL);
    if (count == 0) {
        g_ptr_array_add(pairing->unmatched, explain_miss(who, found->refused));
    } else if (!is_certain) {
        g_autofree char *rows = describe_rows(found->students);
        g_ptr_array_add(pairing->ambiguous, g_strdup_printf("%scould be %s", who, rows));
    } else {
        matcher->lost_zeros += found->has_lost_zeros;
    }
}

static GrPairing *pair(Matcher *matcher, const GrClaim *claim)
{
    GrPairing *pairing = g_new(GrPairing, 1);
    *pairing =
        (GrPairing){g_strdup(claim->submission), g_ptr_array_new(),
                    g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_with_free_func(g_free)};
    guint members = claim->members ? claim->members->len : 0;
    for (guint i = 0; i < MAX(members, 1); i++) {
        g_autoptr(GPtrArray) students = g_ptr_array_new();
        Found found = {.students = students};
        if (members > 0)
            find_member(matcher, claim->members->pdata[i], &found);
        else
            find_entry(matcher, claim->submission, &found);
        g_autofree char *who =
            members > 1
                ? g_strdup_printf("its member %s ", gr_person_label(claim->members->pdata[i]))
                : g_strdup("");
        record(matcher, pairing, who, &found);
    }
    return pairing;
}

/* A student with two submissions is credited with neither. */
static void withdraw(GrStudent *student, const GPtrArray *pairings)
{
    GR_EACH (GrPairing, pairing, pairings) {
        const GrPairing *other = pairings->pdata[pairings->pdata[0] == pairing];
        g_ptr_array_remove(pairing->students, student);
        g_ptr_array_add(pairing->ambiguous,
                        g_strdup_printf("matches %s (line %u), and so does '%s'",
                                        gr_person_label(&student->person), student->row->line,
                                        other->submission));
    }
}

/* Brightspace's and Moodle's downloads hold nothing else that their gradebooks know. */
static void advise_names(const GrRoster *roster, const GrClaim *claims, GrMatching *matching)
{
    GR_EACH (const GrStudent, student, roster->students) {
        if (student->person.name)
            return;
    }
    for (guint i = 0; i < matching->pairings->len; i++) {
        const GrPairing *pairing = matching->pairings->pdata[i];
        if (pairing->unmatched->len > 0 && claims[i].members && claims[i].members->len > 0) {
            g_ptr_array_add(
                matching->notes,
                g_strdup(
                    "the roster has no names to match the download by; export it again with first and last names"));
            return;
        }
    }
}

static void pairing_free(void *data)
{
    GrPairing *pairing = data;
    g_free(pairing->submission);
    g_ptr_array_unref(pairing->students);
    g_ptr_array_unref(pairing->unmatched);
    g_ptr_array_unref(pairing->ambiguous);
    g_free(pairing);
}

GrMatching *gr_roster_match(const GrRoster *roster, const GrClaim *claims, size_t count,
                            const char *const *slugs)
{
    GrMatching *matching = g_new(GrMatching, 1);
    *matching = (GrMatching){g_ptr_array_new_with_free_func(pairing_free), g_ptr_array_new(),
                             g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GrRosterIndex) index = gr_roster_index_new(roster);
    g_autoptr(GHashTable) prefixes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) claimed =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    Matcher matcher = {
        .index = index, .slugs = slugs, .prefixes = prefixes, .count = count, .claimed = claimed};
    for (size_t i = 0; i < count; i++)
        count_prefixes(&matcher, claims[i].submission);
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(matching->pairings, pair(&matcher, &claims[i]));

    GR_EACH (GrStudent, student, roster->students) {
        const GPtrArray *pairings = g_hash_table_lookup(claimed, student);
        if (!pairings && !student->is_staff)
            g_ptr_array_add(matching->non_submitters, student);
        else if (pairings && pairings->len > 1)
            withdraw(student, pairings);
    }
    advise_names(roster, claims, matching);
    if (matcher.lost_zeros > 0)
        g_ptr_array_add(matching->notes,
                        g_strdup_printf("%u id%s matched only without leading zeros, which a "
                                        "spreadsheet may have removed",
                                        matcher.lost_zeros, gr_text_plural(matcher.lost_zeros)));
    return matching;
}

void gr_matching_free(GrMatching *matching)
{
    g_ptr_array_unref(matching->pairings);
    g_ptr_array_unref(matching->non_submitters);
    g_ptr_array_unref(matching->notes);
    g_free(matching);
}
