/* Takes out the number that an LMS or a browser puts into a name it has seen before: main-1.c,
 * a.tar-1.gz, main (1).c. Students number files too, so it takes evidence of the plain name. */
#include "base/archive.h"
#include "base/glob.h"
#include "base/list.h"
#include "base/quantity.h"
#include "intake/names.h"
#include "intake/upload.h"

#include <string.h>

#define NUMBER "(?<=.)(?:-[1-9]\\d{0,2}| ?\\([1-9]\\d{0,2}\\))(?=\\.|$)"
#define MAX_SOURCE_BYTES (256 * GR_KIB)
#define MAX_FILES 200

static bool is_named(const GrUpload *upload, const char *name, bool by_glob)
{
    g_autofree char *folded = gr_name_fold(name);
    GR_EACH (const GrMention, mention, gr_expected_mentions(upload->expected)) {
        if (mention->is_glob == by_glob && (by_glob ? gr_glob_matches(mention->folded, folded)
                                                    : g_str_equal(mention->folded, folded)))
            return true;
    }
    return false;
}

/* The text of the student's own files, in which one may include, import or build another. */
static char *read_sources(const GPtrArray *files)
{
    GString *text = g_string_new(NULL);
    GR_EACH (const GrEntry, file, files) {
        if (file->size == 0 || (gint64)text->len + file->size > MAX_SOURCE_BYTES ||
            gr_name_is_document(file->path) || gr_archive_suffix_length(file->path) > 0)
            continue;
        g_autoptr(GBytes) bytes = gr_entry_read(file, NULL);
        if (bytes)
            g_string_append_printf(text, "%s\n", (const char *)g_bytes_get_data(bytes, NULL));
    }
    return g_string_free(text, false);
}

static bool is_used(const char *sources, const char *name)
{
    const char *extension = gr_name_extension(name);
    g_autofree char *stem = g_strndup(name, extension - name);
    g_autofree char *object = g_strconcat(stem, ".o", NULL);
    bool is_module = g_str_equal(extension, ".py") || g_str_equal(extension, ".java");
    return strstr(sources, is_module ? stem : name) || strstr(sources, object);
}

static bool is_meant(const GrUpload *upload, const char *sources, const char *sent,
                     const char *plain)
{
    return is_named(upload, plain, false) ||
           (is_named(upload, plain, true) && !is_named(upload, sent, true)) ||
           gr_archive_suffix_length(plain) > gr_archive_suffix_length(sent) ||
           (is_used(sources, plain) && !is_used(sources, sent));
}

/* The name that the student meant, which is most often `sent` itself. */
static char *find_meant(const GrUpload *upload, const GRegex *number, const char *sources,
                        const char *sent)
{
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(number, sent, 0, &match);
    for (; g_match_info_matches(match) && !is_named(upload, sent, false);
         g_match_info_next(match, NULL)) {
        int start = 0;
        int end = 0;
        g_match_info_fetch_pos(match, 0, &start, &end);
        g_autofree char *plain = g_strdup_printf("%.*s%s", start, sent, sent + end);
        if (strspn(plain, ".") < strlen(plain) && is_meant(upload, sources, sent, plain))
            return g_steal_pointer(&plain);
    }
    return g_strdup(sent);
}

/* `meant` holds a name for each of `files`. */
static void restore(GrUpload *upload, const GPtrArray *files, const GPtrArray *meant, guint index)
{
    const char *plain = meant->pdata[index];
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    for (guint i = 0; i < files->len; i++) {
        if (g_ascii_strcasecmp(meant->pdata[i], plain) == 0)
            g_ptr_array_add(candidates, files->pdata[i]);
    }
    const char *sent = files->pdata[index];
    if (candidates->len > 1) {
        g_autofree char *list = gr_upload_list(candidates);
        gr_upload_note(upload, "Expected %s, but found %s. None was renamed.", plain, list);
        gr_upload_mark_doubt(upload);
    } else if (!gr_tree_find(upload->files, plain)) {
        gr_tree_add(upload->files, plain, gr_tree_find(upload->files, sent));
        gr_tree_remove(upload->files, sent);
        gr_upload_note(upload, "Renamed %s to %s, without the number added on upload.", sent,
                       plain);
    }
}

void gr_upload_unnumber(GrUpload *upload)
{
    g_autoptr(GRegex) number = g_regex_new(NUMBER, G_REGEX_RAW, 0, NULL);
    g_autoptr(GPtrArray) entries = gr_tree_list(upload->files);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autoptr(GPtrArray) sent = g_ptr_array_new_with_free_func(g_free);
    bool has_number = false;
    GR_EACH (GrEntry, entry, entries) {
        if (entry->kind != GR_ENTRY_FILE || strchr(entry->path, '/'))
            continue;
        g_ptr_array_add(files, entry);
        g_ptr_array_add(sent, g_strdup(entry->path));
        has_number = has_number || g_regex_match(number, entry->path, 0, NULL);
    }
    if (!has_number || files->len > MAX_FILES)
        return;
    g_autofree char *sources = read_sources(files);
    g_autoptr(GPtrArray) meant = g_ptr_array_new_with_free_func(g_free);
    GR_EACH (const char, name, sent)
        g_ptr_array_add(meant, find_meant(upload, number, sources, name));
    for (guint i = 0; i < sent->len; i++) {
        if (!g_str_equal(sent->pdata[i], meant->pdata[i]))
            restore(upload, sent, meant, i);
    }
}
