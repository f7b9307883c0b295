/* go-autograder: Go tests on Gradescope, listed in autograder.config.json. */
#pragma once
#include "formats/format.h"

extern const GrFormat gr_go_autograder_format;
