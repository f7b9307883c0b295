#include "formats/markus/database.h"

#include "base/list.h"
#include "runners/postgres.h"
#include "runners/slice.h"

enum {
    MAX_SOURCE_BYTES = 4 * 1024 * 1024
};

/* Upstream it is a setting of the server, so the assignment says nothing else about it. */
static bool mentions_database(const GrTree *files)
{
    g_autoptr(GPtrArray) entries = gr_tree_list(files);
    GR_EACH (const GrEntry, entry, entries) {
        bool is_source = entry->kind == GR_ENTRY_FILE && entry->size <= MAX_SOURCE_BYTES;
        g_autoptr(GBytes) text = is_source ? gr_entry_read(entry, NULL) : NULL;
        if (text && (gr_slice_has(gr_slice_of(text), "DATABASE_URL") ||
                     gr_slice_has(gr_slice_of(text), "AUTOTESTENV")))
            return true;
    }
    return false;
}

bool gr_markus_open_database(const GrMarkusGroup *group)
{
    if (group->is_2018 || !group->settings)
        return false;
    if (group->phase->companion)
        gr_postgres_add_renewal(group->phase)->is_aside = true;
    else if (mentions_database(group->files))
        gr_postgres_serve(group->assignment, group->phase);
    return group->phase->companion;
}

void gr_markus_connect(GrStep *step)
{
    gr_postgres_connect(step);
    step->environment = g_environ_setenv(step->environment, "AUTOTESTENV", "true", true);
}
