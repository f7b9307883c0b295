/* Unicode's character names. Neither GLib nor PCRE2 has them, so Python itself is asked. */
#include "base/process.h"
#include "base/regex_translation.h"

#define LOOK_UP "import sys, unicodedata; print(ord(unicodedata.lookup(sys.argv[1])))"

gunichar gr_pattern_take_character_name(GrTranslation *t)
{
    g_autoptr(GString) name = g_string_new(NULL);
    bool is_opened = gr_pattern_take(t, "{");
    for (gunichar c = gr_pattern_peek(t, 0); c >= ' ' && c <= 'z'; c = gr_pattern_peek(t, 0))
        g_string_append_unichar(name, gr_pattern_next(t));
    if (!is_opened || !gr_pattern_take(t, "}")) {
        gr_pattern_refuse(t, "\\N needs a character's name in braces");
        return 0;
    }

    const char *argv[] = {"python3", "-I", "-S", "-c", LOOK_UP, name->str, NULL};
    GrProcessSpec spec = {.argv = argv, .timeout_ms = 60000, .max_output_bytes = 65536};
    g_auto(GrProcessResult) result = {0};
    if (!gr_process_run(&spec, &result, NULL))
        gr_pattern_refuse(t, "\\N{NAME} needs python3; install it, or write the character itself");
    else if (result.status != 0)
        gr_pattern_refuse(t, "no character has this name");
    else
        return (gunichar)g_ascii_strtoull(g_bytes_get_data(result.out, NULL), NULL, 10);
    return 0;
}
