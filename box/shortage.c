#include "shortage.h"

#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_TRIED = 64
};

/* As dash, the C library, Java, Python and Go put it. */
static const char *const complaints[] = {"Cannot fork", "emporarily unavailable",
                                         "unable to create native thread", "start new thread",
                                         "failed to create new OS thread"};

int64_t gr_shortage_memory_kills(void)
{
    char text[8192];
    return gr_field(gr_read_text(AT_FDCWD, "/proc/vmstat", text, sizeof text), "oom_kill ");
}

_Noreturn void gr_shortage_report_memory(void)
{
    errno = ENOMEM;
    gr_must(-1, "give a test the memory that its limit allows (lower the limit, or --jobs)");
    abort();
}

void gr_shortage_check_processes(const char *messages, size_t size, int64_t room)
{
    bool complains = false;
    for (size_t i = 0; size > 0 && i < GR_COUNT(complaints); i++)
        complains |= memmem(messages, size, complaints[i], strlen(complaints[i])) != NULL;
    /* A child counts against every limit until it is waited for. */
    pid_t children[MAX_TRIED];
    int count = 0;
    for (; complains && count < room && count < MAX_TRIED; count++) {
        children[count] = gr_must(fork(), "give a test the processes that its limit allows");
        if (children[count] == 0)
            _exit(0);
    }
    while (count > 0)
        waitpid(children[--count], NULL, 0);
}
