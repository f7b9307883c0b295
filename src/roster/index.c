#include "roster/index.h"

#include "base/list.h"

#include <string.h>

enum {
    MAX_NAME_WORDS = 12,
};

struct GrRosterIndex {
    GHashTable *students[GR_KEY_COUNT]; /* a spelling to a GPtrArray of GrStudent */
};

const char *gr_person_key(const GrPerson *person, GrKey key)
{
    const char *texts[] = {person->lms_id,   person->participant_id, person->student_id,
                           person->username, person->email,          person->name};
    return texts[key];
}

static char *fold(const char *text)
{
    g_autofree char *folded = g_utf8_casefold(text, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_ALL_COMPOSE);
}

/* A spreadsheet takes zeros only from what is all digits. */
static const char *skip_zeros(const char *id)
{
    return id[strspn(id, "0123456789")] ? id : id + strspn(id, "0");
}

static bool is_same_id(const char *a, const char *b, bool ignores_zeros)
{
    g_autofree char *first = fold(a);
    g_autofree char *second = fold(b);
    return g_str_equal(first, second) ||
           (ignores_zeros &&
            (g_str_equal(skip_zeros(first), second) || g_str_equal(first, skip_zeros(second))));
}

bool gr_people_conflict(const GrPerson *a, const GrPerson *b, GrKey key)
{
    const char *first = gr_person_key(a, key), *second = gr_person_key(b, key);
    return first && second && !is_same_id(first, second, true);
}

/* Apostrophes vanish, as they do from file names; other punctuation ends a word. */
static GStrv split_name(const char *name)
{
    g_autofree char *folded = fold(name);
    g_autoptr(GString) words = g_string_new(NULL);
    bool is_between_words = false;
    for (const char *at = folded; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (g_utf8_strchr("'`\u2019\u02bc", -1, character))
            continue;
        bool is_in_word = g_unichar_isalnum(character) || g_unichar_ismark(character);
        if (is_in_word && is_between_words && words->len > 0)
            g_string_append_c(words, ' ');
        if (is_in_word)
            g_string_append_unichar(words, character);
        is_between_words = !is_in_word;
    }
    return g_strsplit(words->str, " ", MAX_NAME_WORDS);
}

bool gr_names_share_a_word(const char *a, const char *b)
{
    g_auto(GStrv) first = split_name(a);
    g_auto(GStrv) second = split_name(b);
    for (size_t i = 0; first[i]; i++) {
        if (g_strv_contains((const char *const *)second, first[i]))
            return true;
    }
    return false;
}

static char *spell(GrKey key, const char *text)
{
    if (key == GR_KEY_NAME || key == GR_KEY_GROUP) {
        g_auto(GStrv) words = split_name(text);
        return g_strjoinv(key == GR_KEY_NAME ? " " : "", words);
    }
    g_autofree char *folded = fold(text);
    return g_strdup(key < GR_KEY_NAME ? skip_zeros(folded) : folded);
}

static void add(GrRosterIndex *index, GrKey key, const char *text, GrStudent *student)
{
    if (!text)
        return;
    g_autofree char *spelling = spell(key, text);
    if (!*spelling && key >= GR_KEY_NAME)
        return;
    GPtrArray *students = g_hash_table_lookup(index->students[key], spelling);
    if (!students) {
        students = g_ptr_array_new();
        g_hash_table_insert(index->students[key], g_steal_pointer(&spelling), students);
    }
    g_ptr_array_add(students, student);
}

/* Any word may begin the family name. Canvas runs the words together, but only a name without
 * spaces finds that form, so "Anna Lee" is never "Ann Alee". */
static void add_name(GrRosterIndex *index, GrStudent *student)
{
    g_auto(GStrv) words = split_name(student->person.name);
    guint count = g_strv_length(words);
    for (guint turn = 0; turn < count; turn++) {
        g_autofree char *spaced = g_strjoinv(" ", words);
        g_autofree char *joined = g_strjoinv("", words);
        add(index, GR_KEY_NAME, spaced, student);
        add(index, GR_KEY_NAME, joined, student);
        char *first = words[0];
        for (guint i = 1; i < count; i++)
            words[i - 1] = words[i];
        words[count - 1] = first;
    }
}

GrRosterIndex *gr_roster_index_new(const GrRoster *roster)
{
    GrRosterIndex *index = g_new(GrRosterIndex, 1);
    for (GrKey key = 0; key < GR_KEY_COUNT; key++)
        index->students[key] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                     (GDestroyNotify)g_ptr_array_unref);
    GR_EACH (GrStudent, student, roster->students) {
        for (GrKey key = 0; key < GR_KEY_NAME; key++)
            add(index, key, gr_person_key(&student->person, key), student);
        if (student->person.name)
            add_name(index, student);
        const char *email = student->person.email;
        g_autofree char *mailbox = email ? g_strndup(email, strcspn(email, "@")) : NULL;
        add(index, GR_KEY_MAILBOX, mailbox, student);
        add(index, GR_KEY_GROUP, student->group, student);
    }
    return index;
}

void gr_roster_index_free(GrRosterIndex *index)
{
    for (GrKey key = 0; key < GR_KEY_COUNT; key++)
        g_hash_table_unref(index->students[key]);
    g_free(index);
}

void gr_roster_index_find(const GrRosterIndex *index, GrKey key, const char *text,
                          bool ignores_zeros, GPtrArray *found)
{
    g_autofree char *spelling = spell(key, text);
    const GPtrArray *students = g_hash_table_lookup(index->students[key], spelling);
    if (!students)
        return;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GR_EACH (GrStudent, student, found)
        g_hash_table_add(seen, student);
    GR_EACH (GrStudent, student, students) {
        if ((key >= GR_KEY_NAME ||
             is_same_id(text, gr_person_key(&student->person, key), ignores_zeros)) &&
            g_hash_table_add(seen, student))
            g_ptr_array_add(found, student);
    }
}
