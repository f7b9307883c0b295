/* MarkUs: 2018 test scripts, 2018 drivers with their specs, and today's settings. */
#pragma once
#include "formats/format.h"

#define GR_MARKUS_NAME "markus"

extern const GrFormat gr_markus_format;
