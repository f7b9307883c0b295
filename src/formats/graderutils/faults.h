/* Faults of an exercise that show without running it, and would leave every student ungraded. */
#pragma once
#include "formats/graderutils/exercise.h"

/* `settings` come from the config called `name`. A fault is a GR_ERROR_CONFIG. */
bool gr_exercise_check(const GrExercise *exercise, const char *name, const json_t *settings,
                       GError **error);
