#include "starvation.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int64_t gr_core_count(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : CPU_SETSIZE;
}

/* Of the cores that this process may use. */
static int64_t idle_ms(void)
{
    cpu_set_t cores;
    FILE *file = sched_getaffinity(0, sizeof cores, &cores) == 0 ? fopen("/proc/stat", "re") : NULL;
    if (!file)
        return 0;
    int64_t ticks = 0;
    for (char line[512]; fgets(line, sizeof line, file) && strncmp(line, "cpu", 3) == 0;) {
        char *at = line + 3;
        if (*at == ' ')
            continue;
        long core = strtol(at, &at, 10);
        /* The columns are user, nice, system, idle and waiting for a disk. */
        for (int column = 0; column < 5 && CPU_ISSET(core, &cores); column++) {
            int64_t value = strtoll(at, &at, 10);
            ticks += column >= 3 ? value : 0;
        }
    }
    (void)fclose(file);
    return ticks * 1000 / sysconf(_SC_CLK_TCK);
}

void gr_starvation_note(GrStarvation *starvation, int64_t now_ms, int64_t runnable)
{
    if (starvation->cores == 0) {
        starvation->cores = gr_core_count();
        starvation->first_idle_ms = idle_ms();
    }
    int64_t passed_ms = now_ms - starvation->last_ms;
    starvation->wanted_cpu_ms +=
        passed_ms * (runnable < starvation->cores ? runnable : starvation->cores);
    starvation->runnable_ms += runnable > 0 ? passed_ms : 0;
    starvation->last_ms = now_ms;
}

int64_t gr_starvation_excused_ms(const GrStarvation *starvation, int64_t cpu_ms)
{
    int64_t lost_ms = starvation->wanted_cpu_ms - cpu_ms;
    /* Before the first look, all that the run did not use is taken to have gone to others. */
    int64_t others_ms =
        starvation->cores * starvation->last_ms - (idle_ms() - starvation->first_idle_ms) - cpu_ms;
    if (others_ms < lost_ms)
        lost_ms = others_ms;
    return lost_ms <= 0 ? 0 : lost_ms * starvation->runnable_ms / starvation->wanted_cpu_ms;
}
