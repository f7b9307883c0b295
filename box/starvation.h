/* Tells a run that was kept from the CPU by others from one that is slow.
 *
 * Each look at the processes says how many threads could run. Summed over time, and capped at the
 * number of cores, that is the CPU time the run would have had alone; threads that only delay each
 * other add nothing. What it did not get is excused, as far as others were using those cores.
 * Sampling the state, rather than reading each thread's run-queue delay, also covers a script whose
 * many short processes come and go between two looks. */
#pragma once
#include <stdint.h>

typedef struct {
    int64_t cores;
    int64_t wanted_cpu_ms; /* what it would have had alone */
    int64_t runnable_ms;   /* wall time in which it wanted any */
    int64_t last_ms;       /* of the last look, since the run began */
    /* At the first look, so that a quick run never reads /proc/stat. */
    int64_t first_idle_ms;
} GrStarvation;

int64_t gr_core_count(void);

/* `starvation` starts zeroed. Times count from the start of the run. */
void gr_starvation_note(GrStarvation *starvation, int64_t now_ms, int64_t runnable);
/* The wall time lost to others up to the last look. */
int64_t gr_starvation_excused_ms(const GrStarvation *starvation, int64_t cpu_ms);
