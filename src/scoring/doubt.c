#include "scoring/doubt.h"

#include "base/list.h"

static double earned(const GrResult *result)
{
    double points = result->score;
    GR_EACH (const GrAdjustment, adjustment, result->adjustments)
        points -= adjustment->points;
    return points;
}

GrResult *gr_doubt_settle(const GrAssignment *assignment, const GrSubmission *submission,
                          GrResult *result)
{
    if (!submission->doubt || result->error)
        return result;
    if (!result->feedback.lacks_files && (earned(result) > 0 || result->max_score <= 0)) {
        if (earned(result) < result->max_score)
            gr_notices_add(result->notices, "Check that the right file was graded. %s",
                           submission->doubt)
                ->staff_only = true;
        return result;
    }
    gr_result_free(result);
    g_autofree char *cause = g_strconcat(
        "it is unclear which files are the work; keep only the right ones and grade again. ",
        submission->doubt, NULL);
    return gr_score_ungraded(assignment, submission, cause);
}
