/* With no sandbox, a supervisor that is root can run commands as another user of the host. */
#pragma once
#include <stdbool.h>
#include <sys/types.h>

/* A uid of 0 means that there is no such user; these functions then do nothing. */
typedef struct {
    uid_t uid;
    gid_t gid;
} GrRunAs;

/* In the store: lets the user reach the areas and the channel. Exits with a fault if there is no
 * becoming that user. */
void gr_run_as_admit(GrRunAs user);

/* Between these two the supervisor's new files are the user's. It can open any file, but no link
 * can lead it to change the mode of another's. */
void gr_run_as_begin(GrRunAs user);
void gr_run_as_end(GrRunAs user);

/* In a command, just before exec. Safe in a child that shares the supervisor's memory. */
bool gr_run_as_drop(GrRunAs user);
