#include "intake/head.h"

#include "base/quantity.h"

#include <string.h>

#define REFERENCE_MARK "ref: "

static char *read_git_file(const GrTree *tree, const char *name)
{
    g_autofree char *path = g_strconcat(".git/", name, NULL);
    const GrEntry *entry = gr_tree_find(tree, path);
    if (!entry || entry->kind != GR_ENTRY_FILE || entry->size == 0 || entry->size > GR_MIB)
        return NULL;
    g_autoptr(GBytes) bytes = gr_entry_read(entry, NULL);
    return bytes ? g_strchomp(g_strndup(g_bytes_get_data(bytes, NULL), entry->size)) : NULL;
}

static char *read_reference(const GrTree *tree, const char *reference)
{
    char *loose = read_git_file(tree, reference);
    if (loose)
        return loose;
    g_autofree char *packed = read_git_file(tree, "packed-refs");
    char *rest = packed;
    for (const char *line; (line = strsep(&rest, "\r\n"));) {
        const char *space = strchr(line, ' ');
        if (space && g_str_equal(space + 1, reference))
            return g_strndup(line, space - line);
    }
    return NULL;
}

char *gr_head_commit(const GrTree *tree)
{
    g_autofree char *head = read_git_file(tree, "HEAD");
    g_autofree char *commit = head && g_str_has_prefix(head, REFERENCE_MARK)
                                  ? read_reference(tree, head + strlen(REFERENCE_MARK))
                                  : g_strdup(head);
    size_t digits = commit ? strspn(commit, "0123456789abcdef") : 0;
    return (digits == 40 || digits == 64) && !commit[digits] ? g_steal_pointer(&commit) : NULL;
}
