#include "engine/workspace.h"

#include "base/file.h"
#include "base/glob.h"
#include "base/list.h"
#include "base/text.h"

#include <string.h>

enum {
    MAX_LISTED = 20
};

/* Frees `paths`. */
static char *join_some(GPtrArray *take_paths, const char *separator)
{
    g_autoptr(GPtrArray) paths = take_paths;
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < MIN(paths->len, MAX_LISTED); i++)
        g_string_append_printf(text, "%s%s", i > 0 ? separator : "", (char *)paths->pdata[i]);
    if (paths->len > MAX_LISTED)
        g_string_append_printf(text, "%sand %u more", separator, paths->len - MAX_LISTED);
    return g_string_free(text, false);
}

static bool is_always_kept(const GrRecipe *recipe, const char *path)
{
    for (char **kept = recipe->always_keep; kept && *kept; kept++) {
        if (gr_path_is_within(path, *kept))
            return true;
    }
    return false;
}

static void drop_ignored(const GrRecipe *recipe, GrTree *tree, GPtrArray *notices)
{
    g_autoptr(GPtrArray) entries = gr_tree_list(tree);
    g_autoptr(GPtrArray) dropped = g_ptr_array_new_with_free_func(g_free);
    GR_EACH (const GrEntry, entry, entries) {
        if (entry->kind != GR_ENTRY_FOLDER && !is_always_kept(recipe, entry->path) &&
            gr_glob_ignores((const char *const *)recipe->ignore, entry->path))
            g_ptr_array_add(dropped, g_strdup(entry->path));
    }
    GR_EACH (const char, path, dropped)
        gr_tree_remove(tree, path);
    if (dropped->len == 0)
        return;
    g_autofree char *list = join_some(g_steal_pointer(&dropped), ", ");
    const GrNotice *added =
        gr_notices_add(notices, "Left out, as the assignment does not allow them: %s", list);
    /* An earlier phase may have said the same. */
    if (notices->len > 1 &&
        g_str_equal(((GrNotice *)notices->pdata[notices->len - 2])->text, added->text))
        g_ptr_array_remove_index(notices, notices->len - 1);
}

static bool compare_entries(const GrEntry *a, const GrEntry *b, bool *same, GError **error)
{
    *same = b && a->kind == b->kind && a->size == b->size;
    if (!*same)
        return true;
    g_autoptr(GBytes) first = gr_entry_read(a, error);
    g_autoptr(GBytes) second = first ? gr_entry_read(b, error) : NULL;
    *same = second && g_bytes_equal(first, second);
    return second;
}

static bool tell_of_changes(const GrTree *watch, const GrTree *tree, GPtrArray *notices,
                            GError **error)
{
    g_autoptr(GPtrArray) originals = gr_tree_list(watch);
    GR_EACH (const GrEntry, original, originals) {
        const GrEntry *submitted = gr_tree_find(tree, original->path);
        bool same = true;
        if (original->kind != GR_ENTRY_FOLDER &&
            !compare_entries(original, submitted, &same, error))
            return false;
        if (!same)
            gr_notices_add(notices, "%s %s the teacher's copy.", original->path,
                           submitted ? "differs from" : "is missing, though it is in")
                ->staff_only = true;
    }
    return true;
}

static GrTree *take_matches(const GrRecipe *recipe, const GrTree *submitted)
{
    return recipe->take ? gr_tree_matching(submitted, (const char *const *)recipe->take, true)
                        : gr_tree_copy(submitted);
}

GrTree *gr_workspace_make(const GrRecipe *recipe, const GrTree *submitted, GPtrArray *notices,
                          GError **error)
{
    g_autoptr(GrTree) tree = take_matches(recipe, submitted);
    for (char **path = recipe->remove; path && *path; path++)
        gr_tree_remove(tree, *path);
    if (recipe->ignore)
        drop_ignored(recipe, tree, notices);
    if (recipe->submission || recipe->base) {
        g_autoptr(GrTree) files = g_steal_pointer(&tree);
        tree = recipe->base ? gr_tree_copy(recipe->base) : gr_tree_new();
        if (recipe->submission)
            gr_tree_add(tree, recipe->submission, &(GrEntry){.kind = GR_ENTRY_FOLDER});
        gr_tree_overlay(tree, recipe->submission, files);
    }
    if (recipe->overlay)
        gr_tree_overlay(tree, NULL, recipe->overlay);
    if (recipe->watch && !tell_of_changes(recipe->watch, tree, notices, error))
        return NULL;
    return g_steal_pointer(&tree);
}

static bool has_match(const GPtrArray *entries, const char *pattern)
{
    g_autofree char *glob = g_strndup(pattern, strlen(pattern) - g_str_has_suffix(pattern, "/"));
    GR_EACH (const GrEntry, entry, entries) {
        if (g_str_equal(glob, entry->path) || gr_glob_matches(glob, entry->path))
            return true;
    }
    return false;
}

/* A file that is probably the missing one: in another folder, or under a similar name. */
static const char *find_stray(const GPtrArray *paths, const char *missing)
{
    g_autofree char *wanted = g_path_get_basename(missing);
    GR_EACH (const char, path, paths) {
        g_autofree char *name = g_path_get_basename(path);
        if (g_ascii_strcasecmp(name, wanted) == 0)
            return path;
    }
    return paths->len > 0 ? gr_text_nearest(missing, (const char *const *)paths->pdata) : NULL;
}

bool gr_workspace_is_complete(const GrRecipe *recipe, const GrTree *submitted, GrFeedback *feedback)
{
    g_autoptr(GPtrArray) entries = gr_tree_list(submitted);
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    for (char **pattern = recipe->require; pattern && *pattern; pattern++) {
        if (!has_match(entries, *pattern))
            g_ptr_array_add(missing, *pattern);
    }
    if (missing->len == 0)
        return true;

    g_autoptr(GPtrArray) spare = g_ptr_array_new_null_terminated(1, NULL, true);
    g_autoptr(GPtrArray) present = g_ptr_array_new();
    GR_EACH (const GrEntry, entry, entries) {
        if (entry->kind == GR_ENTRY_FOLDER || gr_path_is_within(entry->path, ".git"))
            continue;
        g_ptr_array_add(present, entry->path);
        if (!g_strv_contains((const char *const *)recipe->require, entry->path))
            g_ptr_array_add(spare, entry->path);
    }
    const char *stray = find_stray(spare, missing->pdata[0]);
    g_autofree char *advice =
        stray ? g_strdup_printf(" Is %s meant to be %s?", stray, (char *)missing->pdata[0])
              : g_strdup("");
    const char *verb = missing->len == 1 ? "is" : "are";
    g_autofree char *names = join_some(g_steal_pointer(&missing), ", ");
    gr_feedback_say(feedback, "%s %s missing from your submission.%s", names, verb, advice);
    if (feedback->lacks_files) /* an earlier phase has listed them */
        return false;
    feedback->lacks_files = true;
    g_autofree char *listing = join_some(g_steal_pointer(&present), "\n");
    gr_feedback_add(feedback, "Files submitted", *listing ? listing : "(none)");
    return false;
}
