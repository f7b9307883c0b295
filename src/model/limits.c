#include "model/limits.h"

#include "base/quantity.h"

GrLimits gr_limits_default(void)
{
    return (GrLimits){
        .time_ms = 10000,
        .cpu_ms = GR_CPU_ALL_CORES,
        .memory_bytes = 2 * GR_GIB,
        .processes = 512,
        .disk_bytes = GR_GIB,
        .files = 100000,
        .output_bytes = 16 * GR_MIB,
    };
}
