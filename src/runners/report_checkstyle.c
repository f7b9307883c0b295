#include "model/step.h"
#include "runners/report_file.h"

#include <limits.h>
#include <string.h>

enum {
    MAX_PATH_BYTES = 500, /* a file's name is repeated for each of its findings */
};

static const char *within_workspace(const char *path)
{
    if (g_str_has_prefix(path, GR_PATH_WORK "/"))
        return path + strlen(GR_PATH_WORK "/");
    /* With no sandbox the workspace lies in a scratch folder. */
    const char *work = *path == '/' ? strstr(path, "/work/") : NULL;
    if (work)
        return work + strlen("/work/");
    return g_str_has_prefix(path, "./") ? path + 2 : path;
}

static void add_finding(const xmlNode *node, const char *file, GPtrArray *annotations)
{
    g_autofree char *line = gr_xml_attribute(node, "line");
    g_autofree char *message = gr_xml_attribute(node, "message");
    g_autofree char *source = gr_xml_attribute(node, "source");
    const char *dot = strrchr(source, '.');
    g_autofree char *text =
        *source ? g_strdup_printf("%s [%s]", message, dot ? dot + 1 : source) : g_strdup(message);
    gint64 number = g_ascii_strtoll(line, NULL, 10);
    gr_annotations_add(annotations, file, (int)CLAMP(number, 0, INT_MAX), text);
}

bool gr_checkstyle_xml_read(GBytes *report, GPtrArray *annotations, GError **error)
{
    g_autoptr(xmlDoc) document = gr_report_parse_xml(report, "checkstyle", NULL, error);
    if (!document)
        return false;
    for (const xmlNode *file = xmlDocGetRootElement(document)->children; file; file = file->next) {
        if (!gr_xml_is(file, "file"))
            continue;
        g_autofree char *name = gr_xml_attribute(file, "name");
        g_autofree char *path = g_strndup(within_workspace(name), MAX_PATH_BYTES);
        for (const xmlNode *node = file->children; node; node = node->next) {
            if (gr_xml_is(node, "error"))
                add_finding(node, path, annotations);
        }
    }
    return true;
}
