#include "engine/tally.h"

void gr_tally_clear(GrTally *tally)
{
    g_clear_pointer(&tally->kept, gr_outcome_free);
}

void gr_tally_add(GrTally *tally, GrOutcome *take_outcome)
{
    g_autoptr(GrOutcome) outcome = take_outcome;
    bool has_passed = outcome->status == GR_STATUS_PASS;
    bool is_first_failure = !has_passed && tally->passed == tally->done;
    tally->done++;
    tally->passed += has_passed;
    tally->time_ms += outcome->time_ms;
    if (tally->kept && !is_first_failure)
        return;
    gr_tally_clear(tally);
    tally->kept = g_steal_pointer(&outcome);
    tally->kept_number = tally->done;
}

static void summarise(const GrTally *tally, GrFeedback *feedback)
{
    g_autoptr(GString) words = g_string_new(NULL);
    g_string_printf(words, "%u of %u runs passed.", tally->passed, tally->planned);
    if (tally->done < tally->planned)
        g_string_append_printf(words, " The time allowed for all tests ran out after run %u.",
                               tally->done);
    if (tally->passed < tally->done)
        g_string_append_printf(words, " The first to fail was run %u. %s", tally->kept_number,
                               feedback->summary ? feedback->summary : "");
    gr_feedback_say(feedback, "%s", g_strchomp(words->str));
}

GrOutcome *gr_tally_finish(GrTally *tally)
{
    GrOutcome *outcome = g_steal_pointer(&tally->kept);
    if (tally->planned == 1)
        return outcome;
    summarise(tally, &outcome->feedback);
    outcome->passed = tally->passed;
    outcome->total = tally->planned;
    outcome->time_ms = tally->time_ms;
    if (tally->passed > 0 && tally->passed < tally->planned)
        outcome->status = GR_STATUS_FAIL;
    return outcome;
}
