#include "report/attention.h"

#include "base/list.h"

static void doubt_free(void *data)
{
    GrDoubt *doubt = data;
    g_free(doubt->submission);
    g_free(doubt->reason);
    g_free(doubt);
}

GrAttention *gr_attention_new(void)
{
    GrAttention *attention = g_new(GrAttention, 1);
    *attention = (GrAttention){
        .credited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                          (GDestroyNotify)g_ptr_array_unref),
        .non_submitters = gr_people_new(),
        .unmatched = g_ptr_array_new_with_free_func(doubt_free),
        .ambiguous = g_ptr_array_new_with_free_func(doubt_free),
    };
    return attention;
}

void gr_attention_free(GrAttention *attention)
{
    g_hash_table_unref(attention->credited);
    g_ptr_array_unref(attention->non_submitters);
    g_ptr_array_unref(attention->unmatched);
    g_ptr_array_unref(attention->ambiguous);
    g_free(attention);
}

static void add_doubts(GPtrArray *doubts, const char *submission, const GPtrArray *reasons)
{
    GR_EACH (const char, reason, reasons) {
        GrDoubt doubt = {g_strdup(submission), g_strdup(reason)};
        g_ptr_array_add(doubts, g_memdup2(&doubt, sizeof doubt));
    }
}

static GPtrArray *add_students(GPtrArray *people, const GPtrArray *students)
{
    GR_EACH (const GrStudent, student, students)
        gr_people_add(people, &student->person);
    return people;
}

void gr_attention_fill(GrAttention *attention, const GrMatching *matching)
{
    add_students(attention->non_submitters, matching->non_submitters);
    GR_EACH (const GrPairing, pairing, matching->pairings) {
        if (pairing->students->len > 0)
            g_hash_table_insert(attention->credited, g_strdup(pairing->submission),
                                add_students(gr_people_new(), pairing->students));
        add_doubts(attention->unmatched, pairing->submission, pairing->unmatched);
        add_doubts(attention->ambiguous, pairing->submission, pairing->ambiguous);
    }
}

char *gr_attention_name(const GrAttention *attention, const char *submission)
{
    const GPtrArray *people =
        attention ? g_hash_table_lookup(attention->credited, submission) : NULL;
    if (!people)
        return NULL;
    GString *names = g_string_new(NULL);
    GR_EACH (const GrPerson, person, people)
        g_string_append_printf(names, "%s%s", names->len > 0 ? "; " : "", gr_person_label(person));
    return g_string_free(names, FALSE);
}
