#include "engine/repeats.h"

void gr_repeats_clear(GrRepeats *repeats)
{
    g_clear_pointer(&repeats->kept, gr_outcome_free);
}

void gr_repeats_add(GrRepeats *repeats, GrOutcome *take_outcome)
{
    g_autoptr(GrOutcome) outcome = take_outcome;
    bool has_passed = outcome->status == GR_STATUS_PASS;
    bool is_first_failure = !has_passed && repeats->passed == repeats->done;
    repeats->done++;
    repeats->passed += has_passed;
    repeats->time_ms += outcome->time_ms;
    if (repeats->kept && !is_first_failure)
        return;
    gr_repeats_clear(repeats);
    repeats->kept = g_steal_pointer(&outcome);
    repeats->kept_number = repeats->done;
}

static void summarise(const GrRepeats *repeats, GrFeedback *feedback)
{
    g_autoptr(GString) words = g_string_new(NULL);
    g_string_printf(words, "%u of %u runs passed.", repeats->passed, repeats->planned);
    if (repeats->done < repeats->planned)
        g_string_append_printf(words, " The time allowed for all tests ran out after run %u.",
                               repeats->done);
    if (repeats->passed < repeats->done)
        g_string_append_printf(words, " The first to fail was run %u. %s", repeats->kept_number,
                               feedback->summary ? feedback->summary : "");
    gr_feedback_say(feedback, "%s", g_strchomp(words->str));
}

GrOutcome *gr_repeats_finish(GrRepeats *repeats)
{
    GrOutcome *outcome = g_steal_pointer(&repeats->kept);
    if (repeats->planned == 1)
        return outcome;
    summarise(repeats, &outcome->feedback);
    outcome->passed = repeats->passed;
    outcome->total = repeats->planned;
    outcome->time_ms = repeats->time_ms;
    if (repeats->passed > 0 && repeats->passed < repeats->planned)
        outcome->status = GR_STATUS_FAIL;
    return outcome;
}
