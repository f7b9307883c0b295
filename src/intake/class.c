#include "intake/class.h"

#include "base/archive.h"
#include "base/error.h"
#include "base/text.h"
#include "intake/layout.h"
#include "intake/names.h"

#include <sys/stat.h>

/* The first to recognise a class groups it. The last accepts any. */
static const GrLayout *const layouts[] = {
    &gr_layout_plain,
};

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

static GPtrArray *list_items(const char *path, const char *const *skip, GPtrArray *warnings,
                             const GrCancel *cancel, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        gr_fail_errno(error, GR_ERROR_USAGE, "%s", path);
    else if (S_ISDIR(status.st_mode))
        return gr_class_list_folder(path, skip, warnings, cancel, error);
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

static void group(const GPtrArray *items, GPtrArray *origins, GPtrArray *warnings)
{
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++) {
        if (!layouts[i]->recognises || layouts[i]->recognises(items)) {
            layouts[i]->group(items, origins, warnings);
            return;
        }
    }
}

GPtrArray *gr_intake_list_class(const char *path, const char *const *skip, GPtrArray *warnings,
                                const GrCancel *cancel, GError **error)
{
    g_autoptr(GPtrArray) items = list_items(path, skip, warnings, cancel, error);
    if (!items)
        return NULL;
    g_ptr_array_sort(items, compare_items);

    g_autoptr(GPtrArray) origins = gr_origins_new();
    group(items, origins, warnings);
    if (origins->len == 0) {
        gr_fail(error, GR_ERROR_USAGE,
                "%s holds no submissions: a class has one folder, archive or file per student",
                path);
        return NULL;
    }
    gr_origins_make_unique(origins);
    return g_steal_pointer(&origins);
}
