#include "runners/secrets.h"

#include "base/list.h"
#include "runners/slice.h"

/* Shorter lines, such as "return 0;", give nothing away. */
enum {
    MIN_SECRET_BYTES = 12,
    MAX_SOURCE_BYTES = 256 * 1024
};

static void blank_out(char **text, const char *secret)
{
    if (!*text || !strstr(*text, secret))
        return;
    GString *blanked = g_string_new(*text);
    g_string_replace(blanked, secret, "[a line of the teacher's code]", 0);
    g_free(*text);
    *text = g_string_free(blanked, false);
}

static void blank_out_lines(GBytes *source, GrFeedback *feedback)
{
    GrSlice rest = gr_slice_of(source), line = {"", 0};
    while (rest.size > 0) {
        gr_slice_take_line(&rest, &line);
        g_autofree char *secret = g_strstrip(g_strndup(line.data, line.size));
        if (strlen(secret) < MIN_SECRET_BYTES || !g_utf8_validate(secret, -1, NULL))
            continue;
        blank_out(&feedback->summary, secret);
        GR_EACH (GrDetail, detail, feedback->details)
            blank_out(&detail->text, secret);
    }
}

bool gr_secrets_blank_out(const GrTree *sources, GrFeedback *feedback, GError **error)
{
    g_autoptr(GPtrArray) entries = gr_tree_list(sources);
    GR_EACH (const GrEntry, entry, entries) {
        if (entry->kind != GR_ENTRY_FILE || entry->size > MAX_SOURCE_BYTES)
            continue;
        g_autoptr(GBytes) source = gr_entry_read(entry, error);
        if (!source)
            return false;
        blank_out_lines(source, feedback);
    }
    return true;
}
