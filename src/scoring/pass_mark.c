#include "scoring/pass_mark.h"

void gr_pass_mark_note(const GrAssignment *assignment, GrResult *result)
{
    if (!assignment->has_pass_mark || result->max_score <= 0)
        return;
    bool meets = result->score * 100 >= assignment->pass_percent * result->max_score;
    gr_notices_add(result->notices, "The score %s the pass mark of %d%%.",
                   meets ? "meets" : "is below", assignment->pass_percent);
}
