/* Tells whether a command failed because the machine, not the sandbox's limit, ran short. That is a
 * fault to report, never a verdict. What a command prints or how it dies only prompts the check. */
#pragma once
#include <stddef.h>
#include <stdint.h>

/* How often the kernel has killed for want of memory, anywhere on the machine. */
int64_t gr_shortage_memory_kills(void);
_Noreturn void gr_shortage_report_memory(void);

/* If `messages` complain of a failed fork, tries whether `room` more processes can be started, and
 * exits with a fault if not. */
void gr_shortage_check_processes(const char *messages, size_t size, int64_t room);
