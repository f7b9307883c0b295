/* The store holds every file that is the sandbox's own. It is the supervisor's working directory:
 * a size-capped tmpfs that students reach only through the areas, or a scratch folder with no
 * sandbox. `root/` in it is the sandbox's root folder. An area is a folder that students may write,
 * such as the workspace; it is `root/PATH` too, bound writable over the read-only root. */
#pragma once
#include "files.h"
#include "run_as.h"
#include "wire.h"

#define GR_WORK "/gradus/work"
#define GR_HOME "/gradus/home"
#define GR_CHANNEL "/gradus/channel"

enum {
    GR_AREA_COUNT = 5
};
extern const char *const gr_area_paths[GR_AREA_COUNT];

typedef enum {
    GR_SAVED_NOT,
    GR_SAVED_AS_COPY,
    GR_SAVED_UNDER_OVERLAY,
} GrSaved;

typedef struct {
    bool is_confined;
    bool shares_workspace; /* which then lies in the companion's store */
    int root;              /* the sandbox's root folder, as students see it */
    GrRunAs owner; /* with no sandbox: who owns the areas' files, if not the supervisor's user */
    /* With no sandbox: "", or the host's folder that serves as the workspace, and its descriptor.
     */
    char borrowed_path[64];
    int borrowed;
    GrSaved saved[GR_AREA_COUNT];
    GrAmount given; /* in use when gradus last set up the files; limits count on top of it */
    GrAmount cap;   /* zero when there is none */
    ino_t newest;   /* at the start of the current run */
    time_t started;
} GrStore;

/* Makes `root/`, the areas and the channel in the working directory. */
void gr_store_create(void);
/* Makes the host's `folder` the workspace. It stays its owner's, and is never saved or wiped. */
void gr_store_borrow(GrStore *store, const char *folder);
/* Makes the folders above `path`. */
void gr_store_make_parents(const char *path);

void gr_store_put(GrStore *store, GrWire *request);
void gr_store_lock(const GrStore *store, GrWire *request);
void gr_store_remove(GrStore *store, GrWire *request);
void gr_store_open(const GrStore *store, GrWire *request, GrWire *reply);

/* No process may be running during these. */
void gr_store_save(GrStore *store);
void gr_store_restore(GrStore *store);
void gr_store_forget(GrStore *store);

/* Zero with no sandbox, where the store shares its disk. */
GrAmount gr_store_used(const GrStore *store);
/* Lets the next run add `limit`. */
void gr_store_begin_run(GrStore *store, GrAmount limit);
/* GR_WIRE_END_DISK or GR_WIRE_END_FILES when it is full, else GR_WIRE_END_NONE. */
GrWireEnd gr_store_check(const GrStore *store, GrAmount used);
/* Deletes what the run added, so that the next one has room. */
void gr_store_undo_run(const GrStore *store);

/* For store_save.c: brackets a change that gradus makes, which no limit applies to. */
void gr_store_begin_change(GrStore *store);
void gr_store_end_change(GrStore *store);
