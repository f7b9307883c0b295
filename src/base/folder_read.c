#include "base/folder.h"

#include "base/error.h"
#include "base/file.h"
#include "base/quantity.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DIR, closedir)

typedef struct {
    GrFolderOptions options;
    GrTree *tree;
    GrSpool *spool;
    GArray *skipped; /* struct stat */
    char *root;      /* its real path; only when links are followed */
    uid_t owner;
    GHashTable *hard_links; /* "DEVICE INODE" to HardLinks */
    int entries;
} Walk;

/* The names met so far of a file that has several. */
typedef struct {
    nlink_t count;
    GPtrArray *paths;
} HardLinks;

/* One name in an open folder, and the path that it gets in the tree. */
typedef struct {
    int folder;
    const char *name, *path;
    int depth;
    bool is_followed;
    struct stat status;
} Place;

static bool read_children(Walk *walk, int fd, const char *path, int depth, GError **error);

static void leave_out(Walk *walk, const char *path, const char *why)
{
    if (walk->options.left_out)
        g_ptr_array_add(walk->options.left_out,
                        g_strdup_printf("%s was left out: it is %s.", path, why));
}

static bool is_skipped(const Walk *walk, const struct stat *status)
{
    for (guint i = 0; i < walk->skipped->len; i++) {
        const struct stat *skipped = &g_array_index(walk->skipped, struct stat, i);
        if (skipped->st_dev == status->st_dev && skipped->st_ino == status->st_ino)
            return true;
    }
    return false;
}

static char *real_path_at(int folder, const char *name)
{
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d/%s", folder, name);
    return realpath(path, NULL);
}

/* Makes `place` stand for what its link leads to, where the options allow that. */
static void follow_link(const Walk *walk, Place *place)
{
    g_autofree char *target = real_path_at(place->folder, place->name);
    g_autofree char *here = real_path_at(place->folder, ".");
    struct stat status;
    if (!target || !here || !walk->root || stat(target, &status) < 0)
        return;
    bool loops = gr_path_is_within(here, target);
    if ((gr_path_is_within(target, walk->root) && !loops) ||
        (walk->options.follow_outside && S_ISREG(status.st_mode))) {
        place->is_followed = true;
        place->status = status;
    }
}

static int open_place(const Place *place, int flags, GError **error)
{
    flags |= O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY | (place->is_followed ? 0 : O_NOFOLLOW);
    int fd = openat(place->folder, place->name, flags);
    if (fd < 0)
        gr_fail_errno(error, GR_ERROR_INPUT, "cannot read %s", place->path);
    return fd;
}

static bool add_file(Walk *walk, const Place *place, GError **error)
{
    if (gr_spool_size(walk->spool) + place->status.st_size > GR_TREE_MAX_BYTES) {
        g_autofree char *limit = gr_size_format(GR_TREE_MAX_BYTES);
        return gr_fail(error, GR_ERROR_INPUT, "%s takes the files past the limit of %s",
                       place->path, limit);
    }
    g_auto(GrFd) fd = open_place(place, 0, error);
    if (fd < 0)
        return false;
    GrEntry entry = {
        .executable = place->status.st_mode & S_IXUSR,
        .spool = walk->spool,
        .offset = gr_spool_size(walk->spool),
    };
    while (entry.size < place->status.st_size) {
        char chunk[65536];
        ssize_t count =
            read(fd, chunk, MIN((gint64)sizeof chunk, place->status.st_size - entry.size));
        if (count == 0)
            break;
        if (count < 0)
            return gr_fail_errno(error, GR_ERROR_INPUT, "cannot read %s", place->path);
        if (!gr_spool_append(walk->spool, chunk, count, error))
            return false;
        entry.size += count;
    }
    gr_tree_add(walk->tree, place->path, &entry);
    return true;
}

static bool add_link(Walk *walk, const Place *place, GError **error)
{
    char target[PATH_MAX];
    ssize_t size = readlinkat(place->folder, place->name, target, sizeof target);
    if (size < 0)
        return gr_fail_errno(error, GR_ERROR_INPUT, "cannot read %s", place->path);
    GrEntry entry = {.kind = GR_ENTRY_LINK,
                     .spool = walk->spool,
                     .offset = gr_spool_size(walk->spool),
                     .size = size};
    gr_tree_add(walk->tree, place->path, &entry);
    return gr_spool_append(walk->spool, target, size, error);
}

static bool add_folder(Walk *walk, const Place *place, GError **error)
{
    if (place->depth >= GR_TREE_MAX_DEPTH)
        return gr_fail(error, GR_ERROR_INPUT, "folders are nested more than %d deep",
                       GR_TREE_MAX_DEPTH);
    g_auto(GrFd) fd = open_place(place, O_DIRECTORY, error);
    gr_tree_add(walk->tree, place->path, &(GrEntry){.kind = GR_ENTRY_FOLDER});
    return fd >= 0 && read_children(walk, fd, place->path, place->depth + 1, error);
}

static void free_hard_links(void *links)
{
    g_ptr_array_unref(((HardLinks *)links)->paths);
    g_free(links);
}

static void note_hard_link(Walk *walk, const Place *place)
{
    /* A local `git clone` shares its objects in this way. */
    bool is_git_object =
        strstr(place->path, ".git/objects/") && place->status.st_uid == walk->owner;
    if (!walk->options.distrust_hard_links || place->status.st_nlink < 2 || is_git_object)
        return;
    g_autofree char *key = g_strdup_printf("%ju %ju", (uintmax_t)place->status.st_dev,
                                           (uintmax_t)place->status.st_ino);
    HardLinks *links = g_hash_table_lookup(walk->hard_links, key);
    if (!links) {
        links = g_new(HardLinks, 1);
        *links = (HardLinks){place->status.st_nlink, g_ptr_array_new_with_free_func(g_free)};
        g_hash_table_insert(walk->hard_links, g_steal_pointer(&key), links);
    }
    g_ptr_array_add(links->paths, g_strdup(place->path));
}

static void drop_outward_hard_links(Walk *walk)
{
    g_autoptr(GList) files = g_hash_table_get_values(walk->hard_links);
    for (const GList *file = files; file; file = file->next) {
        const HardLinks *links = file->data;
        for (guint i = 0; links->paths->len < links->count && i < links->paths->len; i++) {
            gr_tree_remove(walk->tree, links->paths->pdata[i]);
            leave_out(walk, links->paths->pdata[i], GR_FOLDER_HARD_LINK);
        }
    }
}

static bool add_place(Walk *walk, Place *place, GError **error)
{
    if (fstatat(place->folder, place->name, &place->status, AT_SYMLINK_NOFOLLOW) < 0)
        return gr_fail_errno(error, GR_ERROR_INPUT, "cannot read %s", place->path);
    if (S_ISLNK(place->status.st_mode) && walk->options.follow_links)
        follow_link(walk, place);
    if (is_skipped(walk, &place->status))
        return true;
    if (++walk->entries > GR_TREE_MAX_ENTRIES)
        return gr_fail(error, GR_ERROR_INPUT, "there are more than %d files and folders",
                       GR_TREE_MAX_ENTRIES);

    if (S_ISDIR(place->status.st_mode))
        return add_folder(walk, place, error);
    if (S_ISLNK(place->status.st_mode))
        return add_link(walk, place, error);
    if (!S_ISREG(place->status.st_mode)) {
        leave_out(walk, place->path, "a pipe, socket or device");
        return true;
    }
    note_hard_link(walk, place);
    return add_file(walk, place, error);
}

static bool read_children(Walk *walk, int fd, const char *path, int depth, GError **error)
{
    g_auto(GrFd) own = openat(fd, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    g_autoptr(DIR) folder = own < 0 ? NULL : fdopendir(own);
    if (!folder)
        return gr_fail_errno(error, GR_ERROR_INPUT, "cannot list %s", *path ? path : "the folder");
    own = -1;
    for (;;) {
        errno = 0;
        const struct dirent *child = readdir(folder);
        if (!child)
            return errno == 0 || gr_fail_errno(error, GR_ERROR_INPUT, "cannot list %s", path);
        if (!gr_path_is_plain(child->d_name))
            continue;
        g_autofree char *child_path = g_build_filename(path, child->d_name, NULL);
        Place place = {.folder = fd, .name = child->d_name, .path = child_path, .depth = depth};
        if (!add_place(walk, &place, error))
            return false;
    }
}

static GArray *identify(const char *const *paths)
{
    GArray *identities = g_array_new(false, false, sizeof(struct stat));
    for (; paths && *paths; paths++) {
        struct stat status;
        if (stat(*paths, &status) == 0)
            g_array_append_val(identities, status);
    }
    return identities;
}

GrTree *gr_folder_read_fd(int fd, const GrFolderOptions *options, GError **error)
{
    struct stat status;
    if (fstat(fd, &status) < 0) {
        gr_fail_errno(error, GR_ERROR_INPUT, "cannot read the folder");
        return NULL;
    }
    Walk walk = {.options = options ? *options : (GrFolderOptions){0}, .owner = status.st_uid};
    g_autoptr(GrSpool) spool = walk.spool = gr_spool_new(error);
    g_autoptr(GrTree) tree = walk.tree = gr_tree_new();
    g_autoptr(GArray) skipped = walk.skipped = identify(walk.options.skip);
    g_autofree char *root = walk.root = walk.options.follow_links ? real_path_at(fd, ".") : NULL;
    g_autoptr(GHashTable) hard_links = walk.hard_links =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_hard_links);
    if (!spool || !read_children(&walk, fd, "", 0, error))
        return NULL;
    drop_outward_hard_links(&walk);
    return g_steal_pointer(&tree);
}

static GrTree *read_single_file(const char *path, const struct stat *status, GError **error)
{
    Walk walk = {0};
    g_autoptr(GrSpool) spool = walk.spool = gr_spool_new(error);
    g_autoptr(GrTree) tree = walk.tree = gr_tree_new();
    g_autofree char *name = g_path_get_basename(path);
    Place place = {AT_FDCWD, path, name, .is_followed = true, .status = *status};
    return spool && add_file(&walk, &place, error) ? g_steal_pointer(&tree) : NULL;
}

GrTree *gr_folder_read(const char *path, const GrFolderOptions *options, GError **error)
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
        return read_single_file(path, &status, error);

    g_auto(GrFd) fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0) {
        gr_fail_errno(error, GR_ERROR_INPUT, "%s", path);
        return NULL;
    }
    GrTree *tree = gr_folder_read_fd(fd, options, error);
    if (!tree)
        g_prefix_error(error, "%s: ", path);
    return tree;
}
