/* Reads the preprocessed text and the assembly that harness/validation/c-uses.sh prints. */
#include "base/list.h"
#include "runners/validation/private.h"

#include <string.h>

#define QUOTED "\"((?:[^\"\\\\]|\\\\.)*+)\""
#define RENAMED "(?<![\\w.])gradus_use_(\\w+)(?![\\w.])"

static void use_free(void *data)
{
    GrCUse *use = data;
    g_free(use->file);
    g_free(use->name);
    g_free(use);
}

static void add_use(GPtrArray *uses, const char *file, int line, const char *name)
{
    GrCUse use = {g_strdup(file), line, g_strdup(name)};
    g_ptr_array_add(uses, g_memdup2(&use, sizeof use));
}

static GRegex *regex_of(const char *pattern)
{
    return g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
}

/* The whole match and then its groups, or NULL. */
static GStrv groups_of(const GRegex *regex, const char *line)
{
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, line, 0, &match) ? g_match_info_fetch_all(match) : NULL;
}

static int number_in(const char *digits)
{
    return (int)MIN(g_ascii_strtoull(digits, NULL, 10), G_MAXINT / 2);
}

static char *locate(const char *folder, const char *path)
{
    g_autofree char *base = g_canonicalize_filename(folder, GR_PATH_WORK);
    g_autofree char *whole = g_canonicalize_filename(path, base);
    return g_strdup(g_str_has_prefix(whole, GR_PATH_WORK "/") ? whole + strlen(GR_PATH_WORK "/")
                                                              : whole);
}

static char *locate_quoted(const char *folder, const char *path)
{
    g_autofree char *plain_folder = g_strcompress(folder), *plain_path = g_strcompress(path);
    return locate(plain_folder, plain_path);
}

static bool is_in_workspace(const char *file)
{
    return *file != '/' && *file != '<';
}

/* The lines that come from the workspace's files, as GrCUse whose name is the text. A line of "#"
 * alone stands for entering a file, which may be the system's. */
static GPtrArray *source_lines(const char *preprocessed)
{
    g_autoptr(GRegex) marker = regex_of("^# (\\d+) " QUOTED "( 1\\b|)");
    g_auto(GStrv) texts = g_strsplit(preprocessed, "\n", -1);
    GPtrArray *lines = g_ptr_array_new_with_free_func(use_free);
    g_autofree char *file = g_strdup("/");
    int number = 0;
    for (char **text = texts; *text; text++, number++) {
        g_auto(GStrv) groups = **text == '#' ? groups_of(marker, *text) : NULL;
        if (groups) {
            g_free(file);
            file = locate_quoted(".", groups[2]);
            number = number_in(groups[1]) - 1;
            if (*groups[3])
                add_use(lines, file, 0, "#");
        } else if (**text && is_in_workspace(file)) {
            add_use(lines, file, number, *text);
        }
    }
    return lines;
}

GPtrArray *gr_c_includes(const char *preprocessed)
{
    g_autoptr(GRegex) directive = regex_of("^# *include(?:_next)? *([<\"])([^>\"]+)");
    g_autoptr(GPtrArray) lines = source_lines(preprocessed);
    g_autoptr(GHashTable) entered = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *uses = g_ptr_array_new_with_free_func(use_free);
    for (guint i = 0; i < lines->len; i++) {
        const GrCUse *line = lines->pdata[i];
        const GrCUse *next = lines->pdata[MIN(i + 1, lines->len - 1)];
        g_hash_table_add(entered, line->file);
        g_auto(GStrv) groups = groups_of(directive, line->name);
        if (!groups)
            continue;
        /* A header that was read before is not entered again. */
        g_autofree char *folder = g_path_get_dirname(line->file);
        g_autofree char *beside = locate(folder, groups[2]);
        bool is_own = g_str_equal(next->name, "#") ? is_in_workspace(next->file)
                                                   : *groups[1] == '"' && is_in_workspace(beside) &&
                                                         g_hash_table_contains(entered, beside);
        if (!is_own)
            add_use(uses, line->file, line->line, groups[2]);
    }
    return uses;
}

/* Assembly gives no line for an address in a static initializer, so the source is searched. */
static void add_stored(GPtrArray *uses, const char *preprocessed, const char *name)
{
    g_autofree char *pattern = g_strconcat(QUOTED "(*SKIP)(*F)|(?<![\\w.>*])", name,
                                           "\\s*(?:[,;}]|$|\\)(?!\\s*\\())", NULL);
    g_autoptr(GRegex) mention = regex_of(pattern);
    g_autoptr(GPtrArray) lines = source_lines(preprocessed);
    GR_EACH (const GrCUse, line, lines) {
        if (g_regex_match(mention, line->name, 0, NULL)) {
            add_use(uses, line->file, line->line, name);
            return;
        }
    }
    const GrCUse *last = lines->len > 0 ? lines->pdata[lines->len - 1] : NULL;
    if (last)
        add_use(uses, last->file, 0, name);
}

typedef struct {
    GRegex *file, *loc, *symbol, *datum, *definition, *global;
    GHashTable *files;            /* by their number */
    GHashTable *defined, *stored; /* sets of names */
    GHashTable *exported;
    int file_number, line;
    GPtrArray *uses;
} Listing;

static void read_symbol(Listing *listing, const char *text)
{
    g_auto(GStrv) groups = groups_of(listing->symbol, text);
    const char *file = g_hash_table_lookup(listing->files, GINT_TO_POINTER(listing->file_number));
    if (!groups)
        return;
    if (g_regex_match(listing->definition, text, 0, NULL))
        g_hash_table_add(listing->defined, g_strdup(groups[1]));
    else if (g_regex_match(listing->global, text, 0, NULL))
        g_hash_table_add(listing->exported, g_strdup(groups[1]));
    else if (g_regex_match(listing->datum, text, 0, NULL))
        g_hash_table_add(listing->stored, g_strdup(groups[1]));
    else if (*text != '.' && *text != '#' && file && is_in_workspace(file))
        add_use(listing->uses, file, listing->line, groups[1]);
}

static void read_line(Listing *listing, const char *text)
{
    g_auto(GStrv) loc = groups_of(listing->loc, text);
    g_auto(GStrv) file = loc ? NULL : groups_of(listing->file, text);
    if (loc) {
        listing->file_number = number_in(loc[1]);
        listing->line = number_in(loc[2]);
    } else if (file) {
        g_hash_table_insert(listing->files, GINT_TO_POINTER(number_in(file[1])),
                            file[3] ? locate_quoted(file[2], file[3])
                                    : locate_quoted(".", file[2]));
    } else {
        read_symbol(listing, text);
    }
}

GPtrArray *gr_c_references(const char *preprocessed, const char *assembly, GHashTable *exported)
{
    g_autoptr(GRegex) file = regex_of("^\\.file\\s+(\\d+)\\s+" QUOTED "(?:\\s+" QUOTED ")?");
    g_autoptr(GRegex) loc = regex_of("^\\.loc\\s+(\\d+)\\s+(\\d+)");
    g_autoptr(GRegex) symbol = regex_of(RENAMED);
    g_autoptr(GRegex) datum = regex_of("^\\.(quad|long|[xd]?word|[48]byte)\\s");
    g_autoptr(GRegex) definition = regex_of("^(\\.comm\\s|\\w+:)");
    g_autoptr(GRegex) global = regex_of("^\\.globa?l\\s");
    g_autoptr(GHashTable) files = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) defined = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) stored = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GPtrArray *uses = g_ptr_array_new_with_free_func(use_free);
    Listing listing = {file,    loc,    symbol,   datum, definition, global, files,
                       defined, stored, exported, 0,     0,          uses};

    g_auto(GStrv) lines = g_strsplit(assembly, "\n", -1);
    for (char **line = lines; *line; line++)
        read_line(&listing, g_strchug(*line));
    g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(stored, NULL);
    for (const char **name = names; *name; name++)
        add_stored(uses, preprocessed, *name);
    for (guint i = uses->len; i-- > 0;) {
        if (g_hash_table_contains(defined, ((GrCUse *)uses->pdata[i])->name))
            g_ptr_array_remove_index(uses, i);
    }
    return uses;
}
