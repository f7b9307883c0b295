#include "model/companion.h"

GrCompanion *gr_companion_new(const char *command)
{
    GrCompanion *companion = g_new0(GrCompanion, 1);
    companion->command = g_strdup(command);
    companion->limits = gr_limits_default();
    companion->prepared = g_ptr_array_new_null_terminated(1, g_free, true);
    return companion;
}

void gr_companion_free(GrCompanion *companion)
{
    g_free(companion->command);
    g_strfreev(companion->environment);
    g_clear_pointer(&companion->workspace, gr_tree_unref);
    g_clear_pointer(&companion->exposed, gr_tree_unref);
    g_ptr_array_unref(companion->prepared);
    g_free(companion);
}
