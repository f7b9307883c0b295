/* Making the namespaces. */
#pragma once
#include "users.h"

/* Like fork, but the child is pid 1 of new namespaces, with its ids mapped. */
pid_t gr_namespaces_fork(GrUsers *users, bool shares_network);

/* In the child: names the host and brings up the sandbox's own loopback. */
void gr_namespaces_furnish(bool shares_network);
