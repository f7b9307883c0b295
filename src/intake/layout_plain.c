#include "intake/layout.h"

#include "base/list.h"
#include "intake/class.h"
#include "intake/names.h"

#include <string.h>

static bool has_staff_name(const GrItem *item)
{
    static const char *const stems[] = {
        "readme", "license", "roster", "gradebook", "grades", "scores", "index", "gradus", NULL,
    };
    if (item->is_folder || gr_item_is_archive(item))
        return false;
    g_autofree char *stem = g_ascii_strdown(item->name, (gssize)strcspn(item->name, "."));
    return g_strv_contains(stems, stem);
}

static bool is_document(const GrItem *item)
{
    return !item->is_folder && gr_name_is_document(item->name);
}

/* A few documents beside students' folders are the teacher's; a class of them is essays. */
static bool documents_are_work(const GPtrArray *items)
{
    int lead = 0;
    GR_EACH (const GrItem, item, items) {
        if (!has_staff_name(item))
            lead += is_document(item) ? 1 : -1;
    }
    return lead > 0;
}

static GrOriginKind choose_kind(const GrItem *item)
{
    if (item->is_folder)
        return item->archive ? GR_ORIGIN_UPLOAD : GR_ORIGIN_CLASS_FOLDER;
    return gr_item_is_archive(item) ? GR_ORIGIN_UPLOAD : GR_ORIGIN_CLASS_FILE;
}

static bool group(const GPtrArray *items, GPtrArray *origins, GPtrArray *warnings,
                  GError **error G_GNUC_UNUSED)
{
    bool takes_documents = documents_are_work(items);
    GR_EACH (GrItem, item, items) {
        if (has_staff_name(item) || (is_document(item) && !takes_documents))
            gr_class_warn(warnings,
                          "%s is passed over, as it does not look like a student's work. "
                          "If it is, put it in a folder of its own.",
                          item->name);
        else
            gr_origins_add_item(origins, item, choose_kind(item));
    }
    return true;
}

const GrLayout gr_layout_plain = {.group = group};
