#include "model/person.h"

#include "base/list.h"

static void free_person(void *data)
{
    GrPerson *person = data;
    g_free(person->name);
    g_free(person->email);
    g_free(person->username);
    g_free(person->student_id);
    g_free(person->lms_id);
    g_free(person->participant_id);
    g_free(person);
}

GPtrArray *gr_people_new(void)
{
    return g_ptr_array_new_with_free_func(free_person);
}

void gr_people_add(GPtrArray *people, const GrPerson *person)
{
    GrPerson copy = {g_strdup(person->name),     g_strdup(person->email),
                     g_strdup(person->username), g_strdup(person->student_id),
                     g_strdup(person->lms_id),   g_strdup(person->participant_id)};
    g_ptr_array_add(people, g_memdup2(&copy, sizeof copy));
}

void gr_people_extend(GPtrArray *people, const GPtrArray *from)
{
    GR_EACH (const GrPerson, person, from)
        gr_people_add(people, person);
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
