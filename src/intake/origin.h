/* What a GrOrigin holds, for the code that lists them. */
#pragma once
#include "intake/intake.h"
#include "intake/item.h"
#include "intake/receipt.h"
#include "intake/remote.h"

/* How far the files may differ from what the student meant to send; see intake/upload.h. */
typedef enum {
    GR_ORIGIN_EXACT,        /* never repaired */
    GR_ORIGIN_CLASS_FOLDER, /* an upload if it holds nothing but one archive, else exact */
    GR_ORIGIN_UPLOAD,
    GR_ORIGIN_CLASS_FILE, /* an upload of one file, which bears its owner's name */
    GR_ORIGIN_DOWNLOAD,   /* an upload whose files an LMS may have numbered */
} GrOriginKind;

struct GrOrigin {
    char *name;
    GrOriginKind kind;
    GPtrArray *items;   /* GrItem, laid over one another in order */
    GrRemote *remote;   /* NULL, or cloned instead */
    GPtrArray *members; /* GrPerson */
    GrReceipt receipt;
    GPtrArray *notes; /* char *: sentences for its notices */
    char *fault;      /* NULL, or why it cannot be loaded */
    bool has_earlier_attempts;
};

GPtrArray *gr_origins_new(void);
/* Returns the new origin, with no items yet. `name` may hold any bytes. */
GrOrigin *gr_origins_add(GPtrArray *origins, const char *name, GrOriginKind kind);
void gr_origins_add_remote(GPtrArray *origins, GrRemote *take_remote);
/* Adds an origin of this one item, named after it. A bare repository is added as a remote. */
void gr_origins_add_item(GPtrArray *origins, GrItem *item, GrOriginKind kind);
/* Gives each later bearer of a name the first free one of NAME-2, NAME-3 and so on. */
void gr_origins_make_unique(GPtrArray *origins);
