/* The seccomp filter. The supervisor loads it once, and every command inherits it. */
#pragma once
#include <stdbool.h>

/* Without `allows_32_bit`, a 32-bit program's first system call ends it with SIGSYS. */
void gr_filter_load(bool allows_32_bit);
