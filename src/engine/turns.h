/* Lets gradings run side by side, or one run alone. One that waits to be alone goes first. */
#pragma once
#include <glib.h>
#include <stdbool.h>

/* Starts zeroed. */
typedef struct {
    GMutex mutex;
    GCond changed;
    int running, wanting_solitude;
} GrTurns;

void gr_turns_enter(GrTurns *turns, bool alone);
void gr_turns_leave(GrTurns *turns, bool alone);
void gr_turns_clear(GrTurns *turns);
