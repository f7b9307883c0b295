#include "sandbox/cgroups.h"

#include "base/file.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>

/* Version 2 gives controllers only to a cgroup's children, and only once it holds no process. */
#define OWN_LEAF "gradus-host"

static const char *const controllers[GR_WIRE_CGROUP_KINDS] = {
    [GR_WIRE_CGROUP_V2] = "",
    [GR_WIRE_CGROUP_V1_MEMORY] = "memory",
    [GR_WIRE_CGROUP_V1_PIDS] = "pids",
    [GR_WIRE_CGROUP_V1_CPU] = "cpuacct",
};

static char *read_text(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

static bool write_text(const char *folder, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_auto(GrFd) fd = open(path, O_WRONLY | O_CLOEXEC);
    return fd >= 0 && write(fd, text, strlen(text)) >= 0;
}

static bool lists(const char *list, const char *word)
{
    g_auto(GStrv) words = g_strsplit_set(list, ", \n", -1);
    return *word ? g_strv_contains((const char *const *)words, word) : !*list;
}

static char *own_path(const char *controller)
{
    g_autofree char *text = read_text("/proc/self", "cgroup");
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3);
        if (g_strv_length(fields) == 3 && lists(fields[1], controller))
            return g_strdup(fields[2]);
    }
    return NULL;
}

/* The folder of this process's cgroup, if this process may write there. */
static char *own_folder(const char *controller, GStrv mounts)
{
    g_autofree char *own = own_path(controller);
    for (char **line = mounts; own && *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, " ", -1);
        guint count = g_strv_length(fields);
        if (count < 10 || !g_str_equal(fields[count - 3], *controller ? "cgroup" : "cgroup2") ||
            (*controller && !lists(fields[count - 1], controller)) ||
            !gr_path_is_within(own, fields[3]))
            continue;
        g_autofree char *folder = g_build_filename(fields[4], own + strlen(fields[3]), NULL);
        if (access(folder, W_OK) == 0)
            return g_steal_pointer(&folder);
    }
    return NULL;
}

static bool has_controllers(const char *folder, const char *name)
{
    g_autofree char *text = read_text(folder, name);
    return lists(text, "memory") && lists(text, "pids");
}

/* A cgroup that is this process's alone, as `systemd-run --scope -p Delegate=yes` makes. */
static bool claim(const char *folder)
{
    g_autofree char *members = read_text(folder, "cgroup.procs");
    g_autofree char *alone = g_strdup_printf("%d\n", getpid());
    g_autofree char *leaf = g_build_filename(folder, OWN_LEAF, NULL);
    if (!has_controllers(folder, "cgroup.controllers") || !g_str_equal(members, alone))
        return false;
    (void)mkdir(leaf, 0755);
    return write_text(leaf, "cgroup.procs", "0") &&
           write_text(folder, "cgroup.subtree_control", "+memory +pids");
}

static void sweep(const char *parent)
{
    g_autoptr(GDir) folder = g_dir_open(parent, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        if (!g_str_has_prefix(name, GR_WIRE_CGROUP_PREFIX))
            continue;
        g_autofree char *path = g_build_filename(parent, name, NULL);
        g_auto(GrFd) fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) == 0)
            rmdir(path);
    }
}

GrCgroups gr_cgroups_find(void)
{
    g_autofree char *text = read_text("/proc/self", "mountinfo");
    g_auto(GStrv) mounts = g_strsplit(text, "\n", -1);
    GrCgroups found = {0};
    g_autofree char *unified = own_folder(controllers[GR_WIRE_CGROUP_V2], mounts);
    if (unified && (has_controllers(unified, "cgroup.subtree_control") || claim(unified))) {
        found.parents[GR_WIRE_CGROUP_V2] = g_steal_pointer(&unified);
    } else {
        for (int kind = GR_WIRE_CGROUP_V2 + 1; kind < GR_WIRE_CGROUP_KINDS; kind++) {
            found.parents[kind] = own_folder(controllers[kind], mounts);
            if (!found.parents[kind]) {
                gr_cgroups_clear(&found);
                break;
            }
        }
    }
    for (int kind = 0; kind < GR_WIRE_CGROUP_KINDS; kind++) {
        if (found.parents[kind])
            sweep(found.parents[kind]);
    }
    return found;
}

void gr_cgroups_clear(GrCgroups *cgroups)
{
    for (int kind = 0; kind < GR_WIRE_CGROUP_KINDS; kind++)
        g_clear_pointer(&cgroups->parents[kind], g_free);
}

void gr_cgroups_put(const GrCgroups *cgroups, GrWire *request)
{
    int count = 0;
    for (int kind = 0; kind < GR_WIRE_CGROUP_KINDS; kind++)
        count += cgroups->parents[kind] != NULL;
    gr_wire_put_number(request, count);
    for (int kind = 0; kind < GR_WIRE_CGROUP_KINDS; kind++) {
        if (cgroups->parents[kind]) {
            gr_wire_put_number(request, kind);
            gr_wire_put_text(request, cgroups->parents[kind]);
        }
    }
}
