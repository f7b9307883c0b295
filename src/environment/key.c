#include "environment/key.h"

#include "base/error.h"
#include "base/list.h"

#include <fts.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum {
    KEY_LENGTH = 16
};

static void add_text(GChecksum *sum, const char *text)
{
    g_checksum_update(sum, (const guchar *)(text ? text : ""), text ? (gssize)strlen(text) + 1 : 1);
}

static void add_list(GChecksum *sum, GStrv list)
{
    for (; list && *list; list++)
        add_text(sum, *list);
    add_text(sum, "\n");
}

static bool add_file(GChecksum *sum, const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    guchar block[65536];
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;)
        g_checksum_update(sum, block, (gssize)size);
    bool is_whole = !ferror(file);
    return fclose(file) == 0 && is_whole;
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* Reading a whole root file system before each grading would take too long. */
static bool add_listing(GChecksum *sum, const char *folder)
{
    FTS *walk = fts_open((char *[]){(char *)folder, NULL},
                         FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_XDEV, by_name);
    for (const FTSENT *entry; walk && (entry = fts_read(walk));) {
        const struct stat *status = entry->fts_statp;
        add_text(sum, entry->fts_level > 0 ? entry->fts_name : "");
        if (entry->fts_info != FTS_F && entry->fts_info != FTS_SL)
            continue;
        const gint64 facts[] = {status->st_mode, status->st_size, status->st_mtim.tv_sec,
                                status->st_mtim.tv_nsec};
        g_checksum_update(sum, (const guchar *)facts, sizeof facts);
    }
    return walk && fts_close(walk) == 0;
}

static bool add_base(GChecksum *sum, const char *image, GError **error)
{
    if (!image) {
        g_autofree char *system = g_get_os_info(G_OS_INFO_KEY_ID);
        g_autofree char *release = g_get_os_info(G_OS_INFO_KEY_VERSION_ID);
        add_text(sum, system);
        add_text(sum, release);
        return true;
    }
    if (g_file_test(image, G_FILE_TEST_IS_DIR))
        return add_listing(sum, image) || gr_fail_errno(error, GR_ERROR_INPUT, "--image %s", image);
    if (g_file_test(image, G_FILE_TEST_EXISTS) && !g_file_test(image, G_FILE_TEST_IS_REGULAR))
        return gr_fail(error, GR_ERROR_INPUT, "--image %s is neither a folder nor a file", image);
    return add_file(sum, image) || gr_fail_errno(error, GR_ERROR_INPUT, "--image %s", image);
}

/* A script that only tests for a file reads nothing of it, so the names it mentions count too. */
static bool add_script(GChecksum *sum, const GrTree *files, const char *path, GError **error)
{
    const GrEntry *script = files ? gr_tree_find(files, path) : NULL;
    if (!script || script->kind == GR_ENTRY_FOLDER)
        return gr_fail(error, GR_ERROR_CONFIG, "the setup script %s is missing", path);
    g_autoptr(GBytes) content = gr_entry_read(script, error);
    if (!content)
        return false;
    const char *text = g_bytes_get_data(content, NULL);
    add_text(sum, text);
    g_autoptr(GPtrArray) entries = gr_tree_list(files);
    GR_EACH (const GrEntry, entry, entries) {
        const char *slash = strrchr(entry->path, '/');
        if (text && strstr(text, slash ? slash + 1 : entry->path))
            add_text(sum, entry->path);
    }
    return true;
}

char *gr_key_of_recipe(const GrNeeds *needs, const char *image, GError **error)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    const char *texts[] = {needs->go_version, needs->go_mod, needs->folder, needs->script_folder};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        add_text(sum, gr_needs_any(needs) ? texts[i] : NULL);
    GStrv lists[] = {needs->apt, needs->pip, needs->pip_files, needs->go_modules, needs->scripts};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        add_list(sum, lists[i]);
    for (char **script = needs->scripts; script && *script; script++) {
        if (!add_script(sum, needs->files, *script, error))
            return NULL;
    }
    return add_base(sum, image, error) ? g_strdup(g_checksum_get_string(sum)) : NULL;
}

static void add_names(GChecksum *sum, const GPtrArray *entries, const char *folder)
{
    GR_EACH (const GrEntry, entry, entries) {
        g_autofree char *parent = g_path_get_dirname(entry->path);
        if (g_str_equal(parent, *folder ? folder : "."))
            add_text(sum, entry->path);
    }
}

char *gr_key_of_use(const char *recipe, const GrNeeds *needs, const json_t *used, GError **error)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    add_text(sum, recipe);
    g_autoptr(GPtrArray) entries = needs->files ? gr_tree_list(needs->files) : g_ptr_array_new();
    for (size_t i = 0; needs->files && i < json_array_size(used); i++) {
        g_autofree char *path =
            g_uri_unescape_string(json_string_value(json_array_get(used, i)), NULL);
        const GrEntry *entry = path && *path ? gr_tree_find(needs->files, path) : NULL;
        add_text(sum, path);
        if (!entry || entry->kind == GR_ENTRY_FOLDER) {
            add_text(sum, entry ? "folder" : "none");
            add_names(sum, entries, path ? path : "");
            continue;
        }
        g_autoptr(GBytes) content = gr_entry_read(entry, error);
        if (!content)
            return NULL;
        g_autofree char *hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, content);
        add_text(sum, hash);
    }
    return g_strndup(g_checksum_get_string(sum), KEY_LENGTH);
}

char *gr_key_of_packages(void)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    (void)add_file(sum, "/var/lib/dpkg/status");
    return g_strdup(g_checksum_get_string(sum));
}
