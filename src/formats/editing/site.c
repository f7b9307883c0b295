#include "formats/editing/site.h"

#include "base/error.h"
#include "formats/classroom50/classroom50.h"
#include "formats/classroom50/layout.h"
#include "formats/classroom50/script.h"
#include "formats/native/native.h"

void gr_test_site_free(GrTestSite *site)
{
    g_free(site->file);
    json_decref(site->path);
    g_free(site->fallback);
    g_free(site->winner);
    g_free(site);
}

static char *existing(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS) ? g_steal_pointer(&path) : NULL;
}

static json_int_t index_of_entry(const GrClassroomLayout *layout)
{
    const GrNode *entries = gr_node_get(gr_config_root(layout->assignments), "assignments");
    size_t index = 0;
    while (gr_node_at(entries, index) != layout->entry)
        index++;
    return (json_int_t)index;
}

static bool find_classroom50(GrTestSite *site, const GrReadRequest *request, GError **error)
{
    g_auto(GrClassroomLayout) layout = {0};
    if (!gr_classroom50_locate(request, &layout, error))
        return false;
    site->syntax = GR_SYNTAX_JSON;
    site->winner = layout.names_tests_file ? NULL : existing(layout.bundle, GR_CLASSROOM50_SCRIPT);

    bool has_file = g_file_test(layout.tests_file, G_FILE_TEST_EXISTS);
    if (!layout.entry || (has_file && gr_node_length(gr_node_get(layout.entry, "tests")) == 0)) {
        site->file = g_strdup(layout.tests_file);
        return true;
    }
    site->file = g_build_filename(layout.classroom, "assignments.json", NULL);
    site->path = json_pack("[sIs]", "assignments", index_of_entry(&layout), "tests");
    if (!site->winner)
        site->fallback = has_file ? g_strdup(layout.tests_file)
                                  : existing(layout.classroom, GR_CLASSROOM50_SCRIPT);
    return true;
}

static bool find_native(GrTestSite *site, const GrReadRequest *request, GError **error)
{
    site->syntax = GR_SYNTAX_YAML;
    site->path = json_pack("[s]", "tests");
    site->file = gr_native_find_config(request->path, error);
    return site->file != NULL;
}

GrTestSite *gr_test_site_find(const GrReadRequest *request, GError **error)
{
    const GrFormat *format = gr_format_find(request, error);
    if (!format)
        return NULL;
    if (format != &gr_native_format && format != &gr_classroom50_format) {
        gr_fail(
            error, GR_ERROR_USAGE,
            "%s is in the %s format; only the tests of gradus.yaml and Classroom 50 can be listed and edited",
            request->path, format->name);
        return NULL;
    }
    g_autoptr(GrTestSite) site = g_new0(GrTestSite, 1);
    bool found = format == &gr_native_format ? find_native(site, request, error)
                                             : find_classroom50(site, request, error);
    return found ? g_steal_pointer(&site) : NULL;
}
