/* The user accounts that a sandbox shows, which are made up. Private to this folder. */
#pragma once
#include "sandbox/sandbox.h"

/* Returns pairs of a path in /etc and its content, NULL-terminated. The accounts of `layer`, which
 * may be NULL, are among them. */
GStrv gr_accounts_files(const GrSandboxSpec *spec, const GrLayer *layer);

/* The first of 65,535 or more ids that `path`, such as /etc/subuid, gives this user; or 0. */
gint64 gr_accounts_first_subordinate(const char *path);
