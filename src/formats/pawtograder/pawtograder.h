/* Pawtograder's grader repositories, and its feedback JSON. */
#pragma once
#include "formats/format.h"

#define GR_PAWTOGRADER_NAME "pawtograder"
#define GR_PAWTOGRADER_CONFIG "pawtograder.yml"

extern const GrFormat gr_pawtograder_format;
