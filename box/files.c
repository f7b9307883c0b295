#include "files.h"

#include "system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Copying and pruning recurse, and leave alone what lies deeper than this. */
enum {
    MAX_DEPTH = 200
};

/* One part at a time, for a container whose kernel is older than openat2. */
static int walk_beneath(int folder, const char *path, int flags)
{
    char name[PATH_MAX];
    size_t length = strcspn(path, "/");
    (void)snprintf(name, sizeof name, "%.*s", (int)length, path);
    const char *rest = path + length + strspn(path + length, "/");
    errno = EXDEV;
    if (strcmp(name, "..") == 0)
        return -1;
    int fd = openat(folder, name, (*rest ? O_PATH : flags) | O_NOFOLLOW | O_CLOEXEC);
    struct stat status;
    if (fd < 0 || (fstat(fd, &status) == 0 && !S_ISLNK(status.st_mode) && !*rest))
        return fd;
    GR_AUTO_FD part = fd;
    errno = ELOOP;
    return fstat(part, &status) < 0 || S_ISLNK(status.st_mode) ? -1
                                                               : walk_beneath(part, rest, flags);
}

int gr_open_beneath(int folder, const char *path, int flags)
{
    struct open_how how = {.flags = flags | O_CLOEXEC,
                           .resolve = RESOLVE_BENEATH | RESOLVE_NO_SYMLINKS};
    int fd = (int)syscall(SYS_openat2, folder, path, &how, sizeof how);
    return fd < 0 && errno == ENOSYS ? walk_beneath(folder, path, flags) : fd;
}

int gr_open_parent(int folder, const char *path, const char **name)
{
    const char *slash = strrchr(path, '/');
    *name = slash ? slash + 1 : path;
    char parent[PATH_MAX];
    (void)snprintf(parent, sizeof parent, "./%.*s", (int)(*name - path), path);
    return gr_open_beneath(folder, parent, O_PATH | O_DIRECTORY);
}

static void close_listing(DIR **listing)
{
    if (*listing)
        closedir(*listing);
}
#define AUTO_DIR __attribute__((cleanup(close_listing))) DIR *

static DIR *open_listing(int folder, const char *name)
{
    int fd = openat(folder, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    return fd < 0 ? NULL : fdopendir(fd);
}

static const char *next_name(DIR *listing)
{
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            return entry->d_name;
    }
    return NULL;
}

static bool remove_if_simple(int folder, const char *name)
{
    return unlinkat(folder, name, 0) == 0 || errno != EISDIR ||
           unlinkat(folder, name, AT_REMOVEDIR) == 0 || errno != ENOTEMPTY;
}

/* Deletes what it can, and opens the first folder that is not empty, or returns NULL. */
static DIR *clear_level(DIR *listing)
{
    for (const char *name; (name = next_name(listing));) {
        if (remove_if_simple(dirfd(listing), name))
            continue;
        /* With no sandbox there are no capabilities to get past a mode of 000. */
        (void)fchmodat(dirfd(listing), name, 0700, 0);
        return open_listing(dirfd(listing), name);
    }
    return NULL;
}

void gr_wipe(int folder, const char *name)
{
    /* One folder is open at a time, as they may be nested 100,000 deep. */
    AUTO_DIR listing = open_listing(folder, name);
    ino_t just_left = 0;
    for (size_t depth = 0; listing;) {
        DIR *next = clear_level(listing);
        struct stat status = {0};
        fstat(dirfd(next ? next : listing), &status);
        bool is_stuck = next && status.st_ino == just_left;
        just_left = next ? 0 : status.st_ino;
        if (next)
            depth++;
        else if (depth-- > 0)
            next = open_listing(dirfd(listing), "..");
        closedir(listing);
        listing = next;
        if (is_stuck)
            return;
    }
}

void gr_remove(int folder, const char *name)
{
    if (remove_if_simple(folder, name))
        return;
    (void)fchmodat(folder, name, 0700, 0);
    gr_wipe(folder, name);
    unlinkat(folder, name, AT_REMOVEDIR);
}

int gr_create_file(int folder, const char *name, mode_t mode, int source, off_t offset, off_t size)
{
    GR_AUTO_FD fd = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    for (off_t end = offset + size; fd >= 0 && offset < end;) {
        errno = EIO;
        if (sendfile(fd, source, &offset, end - offset) <= 0)
            return -1;
    }
    return fd < 0 ? -1 : 0;
}

/* Holes stay holes, so a copy is never larger than its original. */
static int copy_file(int from, int to, const char *name, off_t size)
{
    GR_AUTO_FD source = openat(from, name, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    GR_AUTO_FD target = openat(to, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (source < 0 || target < 0)
        return -1;
    for (off_t at = 0; (at = lseek(source, at, SEEK_DATA)) >= 0;) {
        off_t end = lseek(source, at, SEEK_HOLE);
        if (lseek(target, at, SEEK_SET) < 0 || sendfile(target, source, &at, end - at) <= 0)
            return -1;
    }
    return ftruncate(target, size);
}

static int copy_entry(int from, int to, const char *name, const struct stat *status)
{
    if (S_ISDIR(status->st_mode))
        return mkdirat(to, name, 0700);
    if (S_ISREG(status->st_mode))
        return copy_file(from, to, name, status->st_size);
    if (!S_ISLNK(status->st_mode))
        return mknodat(to, name, status->st_mode, 0);
    char target[PATH_MAX + 1] = {0};
    return readlinkat(from, name, target, PATH_MAX) < 0 ? -1 : symlinkat(target, to, name);
}

static bool copy_folder(int from, const char *from_name, int to, const char *to_name,
                        GrAmount *budget, int depth)
{
    AUTO_DIR listing = open_listing(from, from_name);
    GR_AUTO_FD target = gr_must(gr_open_beneath(to, to_name, O_PATH), "open %s", to_name);
    for (const char *name; (name = next_name(listing));) {
        struct stat status;
        gr_must(fstatat(dirfd(listing), name, &status, AT_SYMLINK_NOFOLLOW), "look at %s", name);
        if (--budget->files < 0 || (budget->bytes -= status.st_blocks * 512) < 0)
            return false;
        gr_must(copy_entry(dirfd(listing), target, name, &status), "copy %s", name);
        if (S_ISDIR(status.st_mode) && depth < MAX_DEPTH &&
            !copy_folder(dirfd(listing), name, target, name, budget, depth + 1))
            return false;
        if (!S_ISLNK(status.st_mode))
            (void)fchmodat(target, name, status.st_mode, 0);
        utimensat(target, name, (struct timespec[]){status.st_atim, status.st_mtim},
                  AT_SYMLINK_NOFOLLOW);
    }
    return true;
}

bool gr_copy(int folder, const char *from, const char *to, GrAmount *budget)
{
    return copy_folder(folder, from, folder, to, budget, 0);
}

static void prune_folder(int folder, const char *path, ino_t newest, time_t since,
                         int64_t large_bytes, int depth)
{
    AUTO_DIR listing = open_listing(folder, path);
    for (const char *name; (name = next_name(listing));) {
        struct stat status;
        if (fstatat(dirfd(listing), name, &status, AT_SYMLINK_NOFOLLOW) < 0)
            continue;
        bool grew = status.st_ctime >= since && status.st_blocks * 512 > large_bytes;
        if (status.st_ino > newest || grew)
            gr_remove(dirfd(listing), name);
        else if (S_ISDIR(status.st_mode) && depth < MAX_DEPTH)
            prune_folder(dirfd(listing), name, newest, since, large_bytes, depth + 1);
    }
}

void gr_prune(int folder, const char *name, ino_t newest, time_t since, int64_t large_bytes)
{
    prune_folder(folder, name, newest, since, large_bytes, 0);
}
