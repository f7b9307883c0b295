/* Forbidden calls and headers in C. */
#include "base/list.h"
#include "runners/slice.h"
#include "runners/validation/private.h"

#include <string.h>

typedef struct {
    const json_t *task;
    GHashTable *sources;
    GrTaskFailure *failure;
} Review;

static char *line_text(const Review *review, const GrCUse *use)
{
    const GrCapture *source = g_hash_table_lookup(review->sources, use->file);
    GrSlice rest = source && source->content ? gr_slice_of(source->content) : (GrSlice){"", 0};
    GrSlice line = {"", 0};
    for (int i = 0; i < use->line; i++) {
        if (!gr_slice_take_line(&rest, &line))
            return g_strdup("");
    }
    return g_strndup(line.data, line.size);
}

/* A header that several files include is seen once for each. */
static void report(const Review *review, const GrCUse *use, const json_t *message)
{
    if (!message || gr_task_is_given(review->task, use->file))
        return;
    GR_EACH (const GrFinding, known, review->failure->findings) {
        if (known->line == use->line && g_str_equal(known->file, use->file) &&
            g_str_equal(known->message, json_string_value(message)))
            return;
    }
    g_autofree char *text = line_text(review, use);
    gr_task_add_finding(review->failure, use->file, use->line, text, json_string_value(message));
}

static void review_include(const Review *review, const GrCUse *use)
{
    g_autofree char *path = g_canonicalize_filename(use->name, "/usr/include");
    const char *header = NULL;
    const json_t *message = NULL;
    json_object_foreach (json_object_get(review->task, "headers"), header, message) {
        g_autofree char *ending = g_strconcat("/include/", header, NULL);
        if (g_str_has_suffix(path, ending))
            report(review, use, message);
    }
}

static char *take_section(GrSlice *rest)
{
    char *section = g_strndup(rest->data, strnlen(rest->data, rest->size));
    *rest = gr_slice_after(*rest, MIN(strlen(section) + 1, rest->size));
    return section;
}

void gr_task_judge_c(const json_t *task, GBytes *printed, GHashTable *sources,
                     GrTaskFailure *failure)
{
    Review review = {task, sources, failure};
    g_autoptr(GHashTable) exported = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (GrSlice rest = gr_slice_of(printed); rest.size > 0;) {
        g_autofree char *preprocessed = take_section(&rest);
        g_autofree char *assembly = take_section(&rest);
        g_autoptr(GPtrArray) includes = gr_c_includes(preprocessed);
        GR_EACH (const GrCUse, use, includes)
            review_include(&review, use);
        g_ptr_array_add(files, gr_c_references(preprocessed, assembly, exported));
    }
    GR_EACH (const GPtrArray, references, files) {
        GR_EACH (const GrCUse, use, references) {
            if (!g_hash_table_contains(exported, use->name))
                report(&review, use, json_object_get(json_object_get(task, "calls"), use->name));
        }
    }
}
