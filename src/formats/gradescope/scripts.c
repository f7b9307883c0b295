#include "formats/gradescope/scripts.h"

#include "base/list.h"
#include "base/text.h"

#include <string.h>

enum {
    MAX_SCRIPT_BYTES = 1048576,
    MAX_LOG_LINES = 1000,
};

#define ADDS_ACCOUNT "(?<![\\w-])(?:adduser|useradd)[ \\t]+([^;&|<>\\n]*)"
#define CHANGES_USER                                                                               \
    "(?<![\\w-])(chown|chgrp|runuser|adduser|useradd|setpriv|set(?:e|re|res)?uid)(?![\\w-])|"      \
    "(?<![\\w$-])(su)(?:[ \\t]+[-\\w$\"']|[\"'],)|\\b(sudo -u)\\b|[(,] *(user=)"

static bool starts_with(const GrEntry *entry, const char *magic)
{
    gint64 size = (gint64)strlen(magic);
    g_autoptr(GBytes) head = entry->kind == GR_ENTRY_FILE && entry->size >= size
                                 ? gr_spool_read(entry->spool, entry->offset, size, NULL)
                                 : NULL;
    return head && g_str_equal(g_bytes_get_data(head, NULL), magic);
}

static bool is_script(const GrEntry *entry)
{
    return entry->kind == GR_ENTRY_FILE &&
           (g_str_has_suffix(entry->path, ".sh") ||
            g_str_equal(entry->path, GR_GRADESCOPE_SCRIPT) || starts_with(entry, "#!") ||
            starts_with(entry, "\ufeff#!"));
}

/* "" for anything but a text file of modest size. */
static char *text_of(const GrEntry *entry)
{
    bool is_small = entry && entry->kind == GR_ENTRY_FILE && entry->size <= MAX_SCRIPT_BYTES;
    g_autoptr(GBytes) bytes = is_small ? gr_entry_read(entry, NULL) : NULL;
    const char *text = bytes ? g_bytes_get_data(bytes, NULL) : NULL;
    return g_strdup(text && strlen(text) == g_bytes_get_size(bytes) ? text : "");
}

static char *replace(const char *text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    char *replaced = g_regex_replace_literal(regex, text, -1, 0, replacement, 0, NULL);
    return replaced ? replaced : g_strdup(text);
}

/* Without comments, and with continued lines joined. */
static char *code_of(const GrEntry *entry)
{
    g_autofree char *text = text_of(entry);
    return replace(text, "(?<!\\S)#.*|\\\\\\n", " ");
}

static bool repair(GrTree *source, const GrEntry *entry, GrSpool *spool, GError **error)
{
    g_autofree char *text = text_of(entry);
    bool is_crlf = g_regex_match_simple("^[^\\n]*\\r\\n", text, G_REGEX_RAW, 0);
    g_autofree char *plain = replace(text, is_crlf ? "^\ufeff|\\r(?=\\n)" : "^\ufeff", "");
    g_autoptr(GBytes) bytes = g_bytes_new(plain, strlen(plain));
    return g_str_equal(text, plain) || gr_tree_add_bytes(source, entry->path, spool, bytes, error);
}

bool gr_scripts_make_runnable(GrTree *source, GError **error)
{
    g_autoptr(GrSpool) spool = gr_spool_new(error);
    if (!spool)
        return false;
    g_autoptr(GrTree) original = gr_tree_copy(source);
    g_autoptr(GPtrArray) entries = gr_tree_list(original);
    GR_EACH (const GrEntry, entry, entries) {
        if (!is_script(entry) && !starts_with(entry, "\177ELF"))
            continue;
        if (!repair(source, entry, spool, error))
            return false;
        GrEntry runnable = *gr_tree_find(source, entry->path);
        runnable.executable = true;
        gr_tree_add(source, entry->path, &runnable);
    }
    return true;
}

static GMatchInfo *search(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    GMatchInfo *match = NULL;
    g_regex_match(regex, text, 0, &match);
    return match;
}

char *gr_scripts_interpreter(const GrTree *source, const char *path)
{
    g_autofree char *text = text_of(gr_tree_find(source, path));
    g_autoptr(GMatchInfo) match =
        search("^#![ \\t]*(?:\\S*/env +(?:-\\w+ +|\\w+=\\S* +)*)?([!-~]+)", text);
    return g_match_info_matches(match) ? g_match_info_fetch(match, 1) : NULL;
}

static char *account_named(const char *arguments)
{
    static const char takes_value[] =
        "^(-[A-Za-z]*[bcdefgGkKpsu]|--(gecos|comment|home|home-dir|shell|uid|gid|ingroup|groups|password|skel))$";
    g_auto(GStrv) words = NULL;
    g_shell_parse_argv(arguments, NULL, &words, NULL);
    for (char **word = words; word && *word; word++) {
        if (**word != '-')
            return g_regex_match_simple("^(?!(root|nobody)$)[a-z_][\\w-]{0,31}\\z", *word,
                                        G_REGEX_RAW, 0)
                       ? g_strdup(*word)
                       : NULL;
        if (word[1] && g_regex_match_simple(takes_value, *word, G_REGEX_RAW, 0))
            word++;
    }
    return NULL;
}

static GPtrArray *accounts_added(const GrTree *source, const char *script)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *code = code_of(gr_tree_find(source, script));
    g_autoptr(GMatchInfo) match = search(ADDS_ACCOUNT, code);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *arguments = g_match_info_fetch(match, 1);
        g_autofree char *name = account_named(arguments);
        if (name && !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_ptr_array_add(names, g_steal_pointer(&name));
    }
    return names;
}

GStrv gr_scripts_accounts(const GrTree *source)
{
    g_autoptr(GPtrArray) at_setup = accounts_added(source, GR_GRADESCOPE_SETUP);
    g_autoptr(GPtrArray) at_run = accounts_added(source, GR_GRADESCOPE_SCRIPT);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    GR_EACH (const char, name, at_setup) {
        if (!g_ptr_array_find_with_equal_func(at_run, name, g_str_equal, NULL))
            g_strv_builder_add(builder, name);
    }
    return g_strv_builder_end(builder);
}

static char *find_change_in(const GrEntry *entry, bool is_suspect)
{
    g_autofree char *code = code_of(entry);
    g_autoptr(GMatchInfo) match = search(CHANGES_USER, code);
    if (!g_match_info_matches(match) || !(is_suspect || strstr(code, "nobody")))
        return NULL;
    g_autofree char *word = g_match_info_fetch(match, g_match_info_get_match_count(match) - 1);
    return g_strdup_printf("%s uses %s", entry->path, word);
}

char *gr_scripts_find_user_change(const GrTree *source)
{
    const GrEntry *main_script = gr_tree_find(source, GR_GRADESCOPE_SCRIPT);
    char *found = find_change_in(main_script, true);
    g_autofree char *code = code_of(main_script);
    g_autoptr(GPtrArray) accounts = accounts_added(source, GR_GRADESCOPE_SETUP);
    g_autoptr(GPtrArray) entries = gr_tree_list(source);
    GR_EACH (const GrEntry, entry, entries) {
        if (found || g_str_equal(entry->path, GR_GRADESCOPE_SETUP) ||
            g_str_has_prefix(entry->path, ".git/") ||
            !(is_script(entry) || g_str_has_suffix(entry->path, ".py")))
            continue;
        /* Elsewhere these words may be the subject of the course, unless there is a user to become.
         */
        g_autofree char *name = g_path_get_basename(entry->path);
        found = find_change_in(entry, accounts->len > 0 || strstr(code, name));
    }
    return found;
}

char *gr_scripts_find_failed_import(const GrTree *source, GBytes *log)
{
    g_autofree char *text = gr_text_excerpt(log, MAX_LOG_LINES, MAX_SCRIPT_BYTES);
    g_autoptr(GMatchInfo) match = search("No module named '?([A-Za-z_]\\w{0,99})", text);
    if (!g_match_info_matches(match))
        return NULL;
    g_autofree char *module = g_match_info_fetch(match, 1);
    g_autofree char *use =
        g_strdup_printf("(?<!\\S)(?:from|import(?: +[\\w.]+,)*|-m) +%s\\b", module);
    g_autoptr(GPtrArray) entries = gr_tree_list(source);
    GR_EACH (const GrEntry, entry, entries) {
        g_autofree char *code =
            is_script(entry) || g_str_has_suffix(entry->path, ".py") ? code_of(entry) : NULL;
        if (code && g_regex_match_simple(use, code, G_REGEX_RAW, 0))
            return g_steal_pointer(&module);
    }
    return NULL;
}
