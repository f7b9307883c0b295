/* The keys `good`, `faulty` and `as`: the implementations that the student's tests run against. */
#include "base/glob.h"
#include "base/list.h"
#include "formats/native/reader.h"

#include <string.h>

#define MAX_IMPLEMENTATIONS 1000

typedef struct {
    GrNativeReader *reader;
    GrStep *step;
    char *place;        /* NULL, or where an implementation goes in the workspace */
    GHashTable *hashes; /* of each GrVariant's files, to it */
} Gathering;

static void gathering_clear(Gathering *gathering)
{
    g_free(gathering->place);
    g_hash_table_unref(gathering->hashes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Gathering, gathering_clear)

/* A file takes the name of the first one, and a folder's content goes to the root. */
static bool load(Gathering *gathering, const GrNode *node, const char *path, GrTree *files,
                 GError **error)
{
    GrSourceFolder *source = gathering->reader->source;
    if (gr_source_has(source, path, G_FILE_TEST_IS_DIR)) {
        const GrTree *folder = gr_source_folder(source, node, path, error);
        if (folder)
            gr_tree_overlay(files, gathering->place, folder);
        return folder;
    }
    const GrEntry *entry = gr_source_file(source, node, path, error);
    if (!entry)
        return false;
    g_autofree char *name = g_path_get_basename(path);
    if (!gathering->place && gathering->step->variants->len == 1)
        gathering->place = g_strdup(name);
    gr_tree_add(files, gathering->place ? gathering->place : name, entry);
    return true;
}

/* Every implementation has the first one's paths and modes, so only content tells them apart. */
static bool lay_over_first(const GrVariant *first, const GrTree *own, const GrNode *node,
                           GrVariant *variant, GError **error)
{
    gr_tree_overlay(variant->files, NULL, first->files);
    g_autoptr(GPtrArray) entries = gr_tree_list(own);
    GR_EACH (const GrEntry, entry, entries) {
        const GrEntry *original = gr_tree_find(first->files, entry->path);
        if (!original || original->kind != entry->kind)
            return gr_node_fail(node, error,
                                "'%s' would put '%s' in the workspace and '%s' would not, so "
                                "tests could tell them apart by name",
                                variant->name, entry->path, first->name);
        GrEntry copy = *entry;
        copy.executable = original->executable;
        gr_tree_add(variant->files, entry->path, &copy);
    }
    return true;
}

static bool check_differs(Gathering *gathering, const GrNode *node, GrVariant *variant,
                          GError **error)
{
    char *hash = gr_tree_hash(variant->files, error);
    if (!hash)
        return false;
    const GrVariant *twin = g_hash_table_lookup(gathering->hashes, hash);
    g_hash_table_replace(gathering->hashes, hash, variant);
    return !twin ||
           gr_node_fail(node, error, "'%s' is the same as '%s'%s", variant->name, twin->name,
                        twin->is_faulty == variant->is_faulty ? "; keep one"
                                                              : ", so no test could catch it");
}

static bool add_variant(Gathering *gathering, const GrNode *node, const char *path, bool is_faulty,
                        const char *hint, GError **error)
{
    GPtrArray *variants = gathering->step->variants;
    if (variants->len >= MAX_IMPLEMENTATIONS)
        return gr_node_fail(node, error, "a test may have at most %d implementations",
                            MAX_IMPLEMENTATIONS);
    if (!gr_source_require(gathering->reader->source, node, path, error))
        return false;
    gr_layout_keep_secret(gathering->reader->layout, path, NULL);
    GrVariant *variant = gr_step_add_variant(gathering->step, path, is_faulty);
    variant->hint = hint && *hint ? g_strchomp(g_strdup(hint)) : NULL;
    bool is_first = variants->len == 1;
    g_autoptr(GrTree) own = is_first ? gr_tree_ref(variant->files) : gr_tree_new();
    return load(gathering, node, path, own, error) &&
           (is_first || lay_over_first(variants->pdata[0], own, node, variant, error)) &&
           check_differs(gathering, node, variant, error);
}

/* The folders that match and hold a file. */
static GPtrArray *glob_folders(const GrSourceFolder *source, const char *pattern)
{
    g_autofree char *beneath = g_strconcat(pattern, "/**", NULL);
    g_autoptr(GPtrArray) files = gr_source_glob(source, beneath);
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    GR_EACH (char, path, files) {
        for (char *slash = strrchr(path, '/'); slash; slash = strrchr(path, '/')) {
            *slash = '\0';
            if (gr_glob_matches(pattern, path) &&
                !g_ptr_array_find_with_equal_func(folders, path, g_str_equal, NULL))
                g_ptr_array_add(folders, g_strdup(path));
        }
    }
    return folders;
}

static bool add_matches(Gathering *gathering, const GrNode *node, const char *written,
                        bool is_faulty, const char *hint, GError **error)
{
    const GrSourceFolder *source = gathering->reader->source;
    g_autofree char *pattern = gr_source_plain_path(node, written, error);
    if (!pattern)
        return false;
    if (!strpbrk(pattern, "*?[") || gr_source_has(source, pattern, G_FILE_TEST_EXISTS))
        return add_variant(gathering, node, pattern, is_faulty, hint, error);

    bool wants_folders = g_str_has_suffix(written, "/");
    g_autoptr(GPtrArray) paths = (wants_folders ? glob_folders : gr_source_glob)(source, pattern);
    GR_EACH (const char, path, paths) {
        if (!add_variant(gathering, node, path, is_faulty, hint, error))
            return false;
    }
    return paths->len > 0 ||
           gr_node_fail(node, error, "'%s' matches no %s", written,
                        wants_folders ? "folder" : "file; to match folders, end it with a slash");
}

static bool add_listed(Gathering *gathering, const GrNode *node, bool is_faulty, GError **error)
{
    g_auto(GStrv) paths = NULL;
    if (!gr_node_texts(node, &paths, error))
        return false;
    for (char **path = paths; path && *path; path++) {
        if (!add_matches(gathering, node, *path, is_faulty, NULL, error))
            return false;
    }
    return true;
}

static bool add_hinted(Gathering *gathering, const GrNode *map, GError **error)
{
    const char *path = NULL;
    json_t *value = NULL;
    json_object_foreach (gr_node_json(map), path, value) {
        const GrNode *node = gr_node_get(map, path);
        const char *hint = NULL;
        if (!gr_node_text(node, &hint, error) ||
            !add_matches(gathering, node, path, true, hint, error))
            return false;
    }
    return true;
}

static bool add_all(Gathering *gathering, const GrNode *node, bool is_faulty, GError **error)
{
    guint before = gathering->step->variants->len;
    bool has_hints = is_faulty && json_is_object(gr_node_json(node));
    return gr_node_require(node, error) &&
           (has_hints ? add_hinted(gathering, node, error)
                      : add_listed(gathering, node, is_faulty, error)) &&
           (gathering->step->variants->len > before ||
            gr_node_fail(node, error, "must name at least one implementation"));
}

/* `good: solution` is an easy slip when that folder also holds the teacher's own tests. */
static bool check_tests_survive(const GrRecipe *recipe, const GrVariant *good, const GrNode *node,
                                GError **error)
{
    for (char **path = recipe->require; path && *path; path++) {
        if (!gr_tree_find(good->files, *path))
            return true;
    }
    return !recipe->require || !*recipe->require ||
           gr_node_fail(node, error,
                        "'%s' would replace every file in 'submit', and so the student's tests",
                        good->name);
}

bool gr_native_read_implementations(GrNativeReader *reader, const GrNativeTest *test, GrStep *step,
                                    GError **error)
{
    g_auto(Gathering) gathering = {reader, step, NULL,
                                   g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    const GrNode *as = gr_fields_get(&test->fields, "as");
    const GrNode *good = gr_fields_get(&test->fields, "good");
    const char *place = NULL;
    if (!gr_fields_words(as, &place, error))
        return false;
    if (place && !(gathering.place = gr_source_plain_path(as, place, error)))
        return false;
    return add_all(&gathering, good, false, error) &&
           check_tests_survive(&reader->phase->recipe, step->variants->pdata[0], good, error) &&
           add_all(&gathering, gr_fields_get(&test->fields, "faulty"), true, error);
}
