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

const char *gr_person_label(const GrPerson *person)
{
    const char *labels[] = {person->name,       person->username, person->email,
                            person->student_id, person->lms_id,   person->participant_id};
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++) {
        if (labels[i])
            return labels[i];
    }
    return "";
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
