/* The class report's rankings, from the leaderboard values that autograders report. */
#pragma once
#include "model/result.h"

/* `boards` is an object that starts empty. `person` is the data of the template of that name. */
void gr_leaderboards_add(json_t *boards, const GrResult *result, json_t *person);
/* A list of {title, places}, each with its best few in order. */
json_t *gr_leaderboards_data(json_t *boards);
