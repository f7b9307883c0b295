/* What one command may use. Every field is positive: nothing is unlimited. */
#pragma once
#include <glib.h>

typedef struct {
    gint64 time_ms; /* by the wall clock */
    gint64 cpu_ms;  /* of all its processes; GR_CPU_ALL_CORES unless the teacher sets it */
    gint64 memory_bytes;
    gint64 processes; /* threads count too */
    gint64 disk_bytes;
    gint64 files;
    gint64 output_bytes; /* per stream, and per file that a check reads */
} GrLimits;

/* As much CPU time as every core gives within `time_ms`, so that threads are not punished. */
#define GR_CPU_ALL_CORES G_MAXINT64

/* Ten seconds, 2 GiB of memory, 512 processes, 1 GiB in 100,000 files, 16 MiB of output. */
GrLimits gr_limits_default(void);
