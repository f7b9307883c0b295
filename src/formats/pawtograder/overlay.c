#include "formats/pawtograder/overlay.h"

bool gr_overlay_read(G_GNUC_UNUSED GrAssignment *assignment, const GrNode *root,
                     G_GNUC_UNUSED GrTree *repository, GError **error)
{
    return gr_node_fail(gr_node_get(root, "grader"), error, "the overlay grader is not supported");
}
