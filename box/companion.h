/* The life of a companion's supervisor once its command has started a server. */
#pragma once
#include "run.h"

/* Holds what the command left running to its limits, and runs `command`, a GR_WIRE_ATTEND, again
 * when they are passed or the steps ask. Exits when gradus closes the socket. */
_Noreturn void gr_companion_attend(GrBox *box, GrWire *command);
