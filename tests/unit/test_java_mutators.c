#include "base/error.h"
#include "runners/java_mutators.h"

#define CLASSIC                                                                                    \
    "CONDITIONALS_BOUNDARY INCREMENTS INVERT_NEGS MATH NEGATE_CONDITIONALS VOID_METHOD_CALLS"
#define RETURNS "EMPTY_RETURNS FALSE_RETURNS TRUE_RETURNS NULL_RETURNS PRIMITIVE_RETURNS"

static const struct expansion_case {
    const char *path, *names, *expanded; /* NULL when the last name is refused */
} cases[] = {
    {"/mutators/none-is-defaults", "", CLASSIC " " RETURNS},
    {"/mutators/each-once", "MATH DEFAULTS MATH", CLASSIC " " RETURNS},
    {"/mutators/old-defaults", "OLD_DEFAULTS", CLASSIC " RETURN_VALS"},
    {"/mutators/stronger", "STRONGER",
     CLASSIC " " RETURNS " REMOVE_CONDITIONALS_EQUAL_ELSE EXPERIMENTAL_SWITCH"},
    {"/mutators/taking-away", "-RETURNS DEFAULTS", CLASSIC},
    {"/mutators/hand-written", "p.A-p.ABug MATH p.A-p.ABug", "MATH p.A-p.ABug"},
    {"/mutators/refuses/all", "DEFAULTS ALL", NULL},
    {"/mutators/refuses/unknown-removal", "DEFAULTS -MATHS", NULL},
    {"/mutators/refuses/three-classes", "p.A-p.B-p.C", NULL},
};

static void test_expansion(const void *data)
{
    const struct expansion_case *c = data;
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) names = g_strsplit(c->names, " ", -1);
    g_auto(GStrv) expanded = gr_java_mutators_expand((const char *const *)names, &error);
    g_autofree char *joined = expanded ? g_strjoinv(" ", expanded) : NULL;

    g_assert_cmpstr(joined, ==, c->expanded);
    if (!c->expanded) {
        g_assert_error(error, GR_ERROR, GR_ERROR_CONFIG);
        g_assert_nonnull(strstr(error->message, names[g_strv_length(names) - 1]));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_test_add_data_func(cases[i].path, &cases[i], test_expansion);
    return g_test_run();
}
