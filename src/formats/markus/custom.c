#include "formats/markus/tester.h"

const GrMarkusTester gr_markus_custom_tester = {.name = "custom"};
