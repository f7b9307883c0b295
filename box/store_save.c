/* Saving the areas and returning to them. A small area is copied, which is cheaper than a mount and
 * behaves exactly like a plain folder. A large one lies under an overlay where the kernel can. */
#include "store.h"

#include "system.h"

#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/xattr.h>

static const GrAmount small = {.files = 100, .bytes = 2 << 20};
static const GrAmount unlimited = {.files = INT64_MAX, .bytes = INT64_MAX};

typedef struct {
    const char *mount_point;
    char live[64], kept[16], upper[16], work[16];
} Area;

static Area area_at(size_t index)
{
    Area area = {.mount_point = gr_area_paths[index]};
    (void)snprintf(area.live, sizeof area.live, "root%s", area.mount_point);
    (void)snprintf(area.kept, sizeof area.kept, "saved/%zu", index);
    (void)snprintf(area.upper, sizeof area.upper, "upper%zu", index);
    (void)snprintf(area.work, sizeof area.work, "work%zu", index);
    return area;
}

static void copy_mode(const char *from, const char *to)
{
    struct stat status;
    if (stat(from, &status) == 0)
        (void)chmod(to, status.st_mode);
}

static bool copy_area(const char *from, const char *to, GrAmount budget)
{
    (void)mkdir(to, 0700);
    (void)chmod(to, 0700);
    gr_wipe(AT_FDCWD, to);
    bool fits = gr_copy(AT_FDCWD, from, to, &budget);
    copy_mode(from, to);
    return fits;
}

static bool mount_overlay(const Area *area)
{
    gr_remove(AT_FDCWD, area->upper);
    gr_remove(AT_FDCWD, area->work);
    (void)mkdir(area->upper, 0700);
    (void)mkdir(area->work, 0700);
    copy_mode(area->live, area->upper);
    char options[200];
    (void)snprintf(options, sizeof options, "lowerdir=%s,upperdir=%s,workdir=%s,userxattr",
                   area->live, area->upper, area->work);
    /* Before Linux 6.6 a tmpfs has no user attributes, and deleting a folder would then fail. */
    return setxattr(area->work, "user.gradus", "", 0, 0) == 0 &&
           mount("overlay", area->mount_point, "overlay", MS_NOSUID | MS_NODEV, options) == 0;
}

void gr_store_save(GrStore *store)
{
    gr_store_begin_change(store);
    gr_run_as_begin(store->owner);
    for (size_t i = 0; i < GR_AREA_COUNT; i++) {
        Area area = area_at(i);
        store->saved[i] = GR_SAVED_AS_COPY;
        if (copy_area(area.live, area.kept, small))
            continue;
        if (store->is_confined && mount_overlay(&area))
            store->saved[i] = GR_SAVED_UNDER_OVERLAY;
        else
            copy_area(area.live, area.kept, unlimited);
    }
    gr_run_as_end(store->owner);
    gr_store_end_change(store);
}

static void return_to_saved(GrStore *store, bool keeps_saved)
{
    gr_store_begin_change(store);
    gr_run_as_begin(store->owner);
    for (size_t i = 0; i < GR_AREA_COUNT; i++) {
        Area area = area_at(i);
        if (store->saved[i] == GR_SAVED_AS_COPY) {
            copy_area(area.kept, area.live, unlimited);
        } else if (store->saved[i] == GR_SAVED_UNDER_OVERLAY) {
            gr_must(umount2(area.mount_point, MNT_DETACH), "clear %s", area.mount_point);
            gr_must(!keeps_saved || mount_overlay(&area) ? 0 : -1, "renew %s", area.mount_point);
        }
        if (!keeps_saved) {
            gr_remove(AT_FDCWD, area.kept);
            gr_remove(AT_FDCWD, area.upper);
            store->saved[i] = GR_SAVED_NOT;
        }
    }
    gr_run_as_end(store->owner);
    gr_store_end_change(store);
}

void gr_store_restore(GrStore *store)
{
    return_to_saved(store, true);
    if (store->is_confined)
        gr_must(unshare(CLONE_NEWIPC), "clear shared memory, semaphores and message queues");
}

void gr_store_forget(GrStore *store)
{
    return_to_saved(store, false);
}
