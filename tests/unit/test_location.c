#include "formats/pawtograder/location.h"

static const struct location_case {
    const char *path, *entry, *name, *location;
    bool matches;
} cases[] = {
    {"/location/prefix", "bounds.", "m", "bounds.floor", true},
    {"/location/prefix/lower-case-word", "bounds", "m", "bounds.floor", true},
    {"/location/prefix/not-inside", "floor", "m", "bounds.floor", false},
    {"/location/class", "p.Foo", "m", "p.Foo:12", true},
    {"/location/class/inner", "p.Foo", "m", "p.Foo$Bar:12", true},
    {"/location/class/other", "p.Foo", "m", "p.Bar:12", false},
    {"/location/class/line-is-no-prefix", "p.Foo:1", "m", "p.Foo:12", false},
    {"/location/name", "MathMutator", "org.pitest.MathMutator", "p.Foo:12", true},
    {"/location/name/hand-written", "p.FooBug", "p.Foo p.FooBug", "p.Foo:0", true},
    {"/location/lines/first", "p.Foo:8-15", "m", "p.Foo:8", true},
    {"/location/lines/last", "p.Foo:8-15", "m", "p.Foo:15", true},
    {"/location/lines/before", "p.Foo:8-15", "m", "p.Foo:7", false},
    {"/location/lines/after", "p.Foo:8-15", "m", "p.Foo:16", false},
    {"/location/lines/inner", "p.Foo:8-15", "m", "p.Foo$1:9", true},
    {"/location/lines/longer-class", "p.Foo:8-15", "m", "p.FooBar:9", false},
    {"/location/span", "any-8-15", "m", "a.py:8:15", true},
    {"/location/span/ends-after", "any-8-15", "m", "a.py:8:16", false},
    {"/location/span/starts-before", "any-8-15", "m", "a.py:7:9", false},
    {"/location/span/needs-two-numbers", "any-8-15", "m", "p.Foo:9", false},
    {"/location/none", "p.Foo:8-15", "m", NULL, false},
};

static void test_location(const void *data)
{
    const struct location_case *c = data;
    GrCase mutant = {.name = (char *)c->name, .location = (char *)c->location};
    g_assert_cmpint(gr_location_matches(c->entry, &mutant), ==, c->matches);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_test_add_data_func(cases[i].path, &cases[i], test_location);
    return g_test_run();
}
