/* gradus.yaml, the native format. docs/gradus-yaml.md is its reference. */
#pragma once
#include "formats/format.h"

extern const GrFormat gr_native_format;
