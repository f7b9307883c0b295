#include "engine/turns.h"

void gr_turns_enter(GrTurns *turns, bool alone)
{
    g_mutex_lock(&turns->mutex);
    turns->wanting_solitude += alone;
    while (alone ? turns->running > 0 : turns->wanting_solitude > 0)
        g_cond_wait(&turns->changed, &turns->mutex);
    turns->running++;
    g_mutex_unlock(&turns->mutex);
}

void gr_turns_leave(GrTurns *turns, bool alone)
{
    g_mutex_lock(&turns->mutex);
    turns->running--;
    turns->wanting_solitude -= alone;
    g_cond_broadcast(&turns->changed);
    g_mutex_unlock(&turns->mutex);
}

void gr_turns_clear(GrTurns *turns)
{
    g_mutex_clear(&turns->mutex);
    g_cond_clear(&turns->changed);
}
