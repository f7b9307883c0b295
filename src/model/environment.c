#include "model/environment.h"

static bool has_items(GStrv list)
{
    return list && *list;
}

bool gr_needs_any(const GrNeeds *needs)
{
    return needs->go_version || needs->go_mod || has_items(needs->apt) || has_items(needs->pip) ||
           has_items(needs->pip_files) || has_items(needs->go_modules) || has_items(needs->scripts);
}

void gr_needs_clear(GrNeeds *needs)
{
    g_free(needs->go_version);
    g_strfreev(needs->apt);
    g_strfreev(needs->pip);
    g_strfreev(needs->pip_files);
    g_strfreev(needs->go_modules);
    g_free(needs->go_mod);
    g_strfreev(needs->scripts);
    g_clear_pointer(&needs->files, gr_tree_unref);
    g_free(needs->folder);
    g_free(needs->script_folder);
    *needs = (GrNeeds){0};
}
