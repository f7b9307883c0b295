#include "runners/java_mutators.h"

#include "base/error.h"

enum {
    CLASSIC = 1 << 0,
    RETURNS = 1 << 1,
    OLD_RETURNS = 1 << 2,
    STRONGER = 1 << 3,
    REMOVALS = 1 << 4,
};

typedef struct {
    const char *name;
    unsigned families;
} Entry;

/* As in harness/java/gradus/mutation/Operator.java. */
static const Entry operators[] = {
    {"CONDITIONALS_BOUNDARY", CLASSIC},
    {"INCREMENTS", CLASSIC},
    {"INVERT_NEGS", CLASSIC},
    {"MATH", CLASSIC},
    {"NEGATE_CONDITIONALS", CLASSIC},
    {"VOID_METHOD_CALLS", CLASSIC},
    {"EMPTY_RETURNS", RETURNS},
    {"FALSE_RETURNS", RETURNS},
    {"TRUE_RETURNS", RETURNS},
    {"NULL_RETURNS", RETURNS},
    {"PRIMITIVE_RETURNS", RETURNS},
    {"RETURN_VALS", OLD_RETURNS},
    {"REMOVE_CONDITIONALS_EQUAL_IF", REMOVALS},
    {"REMOVE_CONDITIONALS_EQUAL_ELSE", REMOVALS | STRONGER},
    {"REMOVE_CONDITIONALS_ORDER_IF", REMOVALS},
    {"REMOVE_CONDITIONALS_ORDER_ELSE", REMOVALS},
    {"EXPERIMENTAL_SWITCH", STRONGER},
    {"REMOVE_INCREMENTS", 0},
    {"NON_VOID_METHOD_CALLS", 0},
};

static const Entry groups[] = {
    {"DEFAULTS", CLASSIC | RETURNS},
    {"OLD_DEFAULTS", CLASSIC | OLD_RETURNS},
    {"STRONGER", CLASSIC | RETURNS | STRONGER},
    {"RETURNS", RETURNS},
    {"REMOVE_CONDITIONALS", REMOVALS},
};

/* A bit for each row of `operators`; none for an unknown name. */
static unsigned operators_named(const char *name)
{
    unsigned families = 0, chosen = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++) {
        if (g_str_equal(groups[i].name, name))
            families = groups[i].families;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++) {
        if (g_str_equal(operators[i].name, name) || (operators[i].families & families))
            chosen |= 1U << i;
    }
    return chosen;
}

static bool is_hand_written(const char *name)
{
    return g_regex_match_simple("^[\\w.$]+-[\\w.$]+$", name, G_REGEX_DOLLAR_ENDONLY, 0);
}

static void refuse(const char *name, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
        g_string_append_printf(known, "%s, ", groups[i].name);
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++)
        g_string_append_printf(known, "%s, ", operators[i].name);
    g_set_error(error, GR_ERROR, GR_ERROR_CONFIG,
                "the mutator '%s' is not built in (choose from: %sor CLASS-FAULTYCLASS)", name,
                known->str);
}

GStrv gr_java_mutators_expand(const char *const *names, GError **error)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new_null_terminated(1, g_free, true);
    unsigned chosen = names && *names ? 0 : operators_named("DEFAULTS"), removed = 0;
    for (; names && *names; names++) {
        const char *name = *names;
        if (is_hand_written(name)) {
            if (!g_ptr_array_find_with_equal_func(all, name, g_str_equal, NULL))
                g_ptr_array_add(all, g_strdup(name));
        } else if (*name == '-' && operators_named(name + 1)) {
            removed |= operators_named(name + 1);
        } else if (operators_named(name)) {
            chosen |= operators_named(name);
        } else {
            refuse(name, error);
            return NULL;
        }
    }
    for (size_t i = G_N_ELEMENTS(operators); i-- > 0;) {
        if (chosen & ~removed & (1U << i))
            g_ptr_array_insert(all, 0, g_strdup(operators[i].name));
    }
    return (GStrv)g_ptr_array_free(g_steal_pointer(&all), false);
}
