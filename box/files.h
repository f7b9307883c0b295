/* Folders that students have had their hands on: any depth, any modes, links to anywhere. */
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* openat that follows no link in any part of `path`, and stays beneath `folder`. */
int gr_open_beneath(int folder, const char *path, int flags);
/* Opens the folder that holds `path` in that way, and points `*name` at the last part. */
int gr_open_parent(int folder, const char *path, const char **name);

/* Deletes all that the folder at `name` holds. */
void gr_wipe(int folder, const char *name);
/* Deletes `name`, whatever it is, if it is there. */
void gr_remove(int folder, const char *name);

/* Makes a file from `size` bytes of `source` at `offset`. Returns -1 on failure. */
int gr_create_file(int folder, const char *name, mode_t mode, int source, off_t offset, off_t size);

typedef struct {
    int64_t files, bytes;
} GrAmount;

/* Copies what the folder `from` holds into the folder `to`, with modes and times. Returns false as
 * soon as that would take more than `*budget`, from which it subtracts. */
bool gr_copy(int folder, const char *from, const char *to, GrAmount *budget);

/* Deletes, beneath `name`, what was created after the inode `newest` (tmpfs numbers them in order),
 * and files of more than `large_bytes` that were changed at or after `since`. */
void gr_prune(int folder, const char *name, ino_t newest, time_t since, int64_t large_bytes);
