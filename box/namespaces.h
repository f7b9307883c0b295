/* Making the namespaces, and becoming the student's user inside them. */
#pragma once
#include <stdbool.h>
#include <sys/types.h>

/* Like fork, but the child is pid 1 of new namespaces, with its ids mapped. */
pid_t gr_namespaces_fork(bool shares_network);

/* In the child: takes on the student's ids. Capabilities stay, as the namespace has no root. */
void gr_namespaces_become_student(void);

/* In the child: names the host and brings up the sandbox's own loopback. */
void gr_namespaces_furnish(bool shares_network);
