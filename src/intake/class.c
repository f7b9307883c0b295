#include "intake/class.h"

#include "base/archive.h"
#include "base/error.h"
#include "base/list.h"
#include "base/text.h"
#include "intake/layout.h"
#include "intake/names.h"

#include <sys/stat.h>

/* The first to recognise a class groups it. The last accepts any. */
static const GrLayout *const layouts[] = {
    &gr_layout_gradescope,  &gr_layout_moodle, &gr_layout_blackboard,
    &gr_layout_brightspace, &gr_layout_canvas, &gr_layout_plain,
};

static const GrLayout *find_layout(const GPtrArray *items)
{
    const GrLayout *const *layout = layouts;
    while ((*layout)->recognises && !(*layout)->recognises(items))
        layout++;
    return *layout;
}

bool gr_class_is_download(const GPtrArray *items)
{
    return find_layout(items) != &gr_layout_plain;
}

const GrItem *gr_class_find_lone_folder(const GPtrArray *items)
{
    const GrItem *lone = NULL;
    GR_EACH (const GrItem, item, items) {
        if (item->is_folder ? lone != NULL : !gr_name_is_document(item->name))
            return NULL;
        lone = item->is_folder ? item : lone;
    }
    return lone;
}

bool gr_class_hides(const char *name)
{
    return name[0] == '.' || gr_name_is_litter(name) || g_str_equal(name, "__pycache__") ||
           g_str_equal(name, "lost+found");
}

void gr_class_warn(GPtrArray *warnings, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(warnings, gr_text_line(text));
}

/* Unpacking often wraps a download in a folder. Any other lone folder is the only student. */
static GPtrArray *list_folder(const char *path, const char *const *skip, GPtrArray *warnings,
                              const GrCancel *cancel, GError **error)
{
    g_autoptr(GPtrArray) top = gr_class_list_folder(path, skip, warnings, cancel, error);
    g_autoptr(GPtrArray) items = top ? g_ptr_array_ref(top) : NULL;
    for (int depth = 0; items && depth < GR_CLASS_MAX_WRAPPERS; depth++) {
        if (gr_class_is_download(items))
            return g_steal_pointer(&items);
        const GrItem *lone = gr_class_find_lone_folder(items);
        if (!lone || lone->fault)
            break;
        GPtrArray *inner = gr_class_list_folder(lone->path, skip, warnings, cancel, NULL);
        if (inner && gr_class_is_download(inner))
            gr_class_warn(warnings, "The students are taken from the folder %s.", lone->path);
        g_ptr_array_unref(items);
        items = inner;
    }
    return g_steal_pointer(&top);
}

static GPtrArray *list_items(const char *path, const char *const *skip, GPtrArray *warnings,
                             const GrCancel *cancel, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        gr_fail_errno(error, GR_ERROR_USAGE, "%s", path);
    else if (S_ISDIR(status.st_mode))
        return list_folder(path, skip, warnings, cancel, error);
    else if (S_ISREG(status.st_mode) && gr_archive_suffix_length(path) > 0)
        return gr_class_list_archive(path, warnings, cancel, error);
    else
        gr_fail(error, GR_ERROR_USAGE,
                "%s: a class is a folder or an archive (zip, tar, 7z or rar) with one entry per "
                "student",
                path);
    return NULL;
}

static int compare_items(const void *a, const void *b)
{
    return gr_name_compare((*(GrItem *const *)a)->name, (*(GrItem *const *)b)->name);
}

GPtrArray *gr_intake_list_class(const char *path, const char *const *skip, GPtrArray *warnings,
                                const GrCancel *cancel, GError **error)
{
    g_autoptr(GPtrArray) items = list_items(path, skip, warnings, cancel, error);
    if (!items)
        return NULL;
    g_ptr_array_sort(items, compare_items);

    g_autoptr(GPtrArray) origins = gr_origins_new();
    if (!find_layout(items)->group(items, origins, warnings, error))
        return NULL;
    if (origins->len == 0) {
        gr_fail(error, GR_ERROR_USAGE,
                "%s holds no submissions: a class has one folder, archive or file per student",
                path);
        return NULL;
    }
    gr_origins_make_unique(origins);
    return g_steal_pointer(&origins);
}
