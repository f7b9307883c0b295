/* Checks on a file's bytes: here its signature, and in text.c its words. */
#include "runners/validation/private.h"

#include <string.h>

static const struct {
    const char *kind;
    const char *extensions; /* NULL for any; each has a dot before it and a space after */
    const char *name;
    const char *start; /* in hex, where '?' is any digit */
} signatures[] = {
    {"labview", NULL, "a LabVIEW VI", "525352430d0a00034c56494e4c425657"},
    {"xlsm", NULL, "an Excel workbook with macros", "504b030414000600080000002100"},
    {"image", ".png ", "a PNG image", "89504e470d0a1a0a"},
    {"image", ".jpg .jpeg ", "a JPEG image", "ffd8ff"},
    {"image", ".gif ", "a GIF image", "474946383761"},
    {"image", ".gif ", "a GIF image", "474946383961"},
    {"image", ".bmp ", "a BMP image", "424d"},
    {"image", ".tif .tiff ", "a TIFF image", "4949"},
    {"image", ".tif .tiff ", "a TIFF image", "4d4d"},
    {"image", ".webp ", "a WebP image", "52494646????????57454250"},
};

static bool reads_text(const json_t *task)
{
    return gr_task_is(task, "forbid_text") || gr_task_is(task, "only_text");
}

bool gr_task_reads_content(const json_t *task)
{
    for (size_t i = 0; i < G_N_ELEMENTS(signatures); i++) {
        if (gr_task_is(task, signatures[i].kind))
            return true;
    }
    return reads_text(task);
}

static bool starts_with(GBytes *content, const char *hex)
{
    size_t size = 0;
    const guchar *data = g_bytes_get_data(content, &size);
    for (size_t i = 0; hex[2 * i]; i++) {
        const char *pair = hex + 2 * i;
        if (i >= size || (*pair != '?' && data[i] != g_ascii_xdigit_value(pair[0]) * 16 +
                                                         g_ascii_xdigit_value(pair[1])))
            return false;
    }
    return true;
}

static void judge_signature(const json_t *task, const char *file, GBytes *content,
                            GrTaskFailure *failure)
{
    const char *dot = strrchr(file, '.');
    g_autofree char *lower = g_ascii_strdown(dot ? dot : ".", -1);
    g_autofree char *extension = g_strconcat(lower, " ", NULL);
    const char *wanted = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(signatures); i++) {
        if (!gr_task_is(task, signatures[i].kind) ||
            (signatures[i].extensions && !strstr(signatures[i].extensions, extension)))
            continue;
        if (starts_with(content, signatures[i].start))
            return;
        wanted = signatures[i].name;
    }
    g_autofree char *message =
        wanted ? g_strdup_printf("this is not %s; save it as one, as renaming a file does not "
                                 "convert it",
                                 wanted)
               : g_strdup("an image's name must end in .png, .jpg, .jpeg, .gif, .bmp, .tif, .tiff "
                          "or .webp");
    gr_task_add_finding(failure, file, 0, "", message);
}

void gr_task_judge_content(const json_t *task, const char *file, GBytes *content,
                           GrTaskFailure *failure)
{
    (reads_text(task) ? gr_task_judge_text : judge_signature)(task, file, content, failure);
}
