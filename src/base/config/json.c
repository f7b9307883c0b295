#include "base/config/document.h"

#include <string.h>

static bool check_size(const GrDocument *document, json_t *value, int depth, size_t *values,
                       GError **error)
{
    if (++*values > GR_CONFIG_MAX_VALUES)
        return gr_document_fail(document, 0, error, "there are more values than the limit of %d",
                                GR_CONFIG_MAX_VALUES);
    if ((json_is_array(value) || json_is_object(value)) && depth >= GR_CONFIG_MAX_DEPTH)
        return gr_document_fail(document, 0, error, "nesting is deeper than the limit of %d levels",
                                GR_CONFIG_MAX_DEPTH);
    size_t index = 0;
    const char *key = NULL;
    json_t *child = NULL;
    json_array_foreach (value, index, child) {
        if (!check_size(document, child, depth + 1, values, error))
            return false;
    }
    json_object_foreach (value, key, child) {
        if (!check_size(document, child, depth + 1, values, error))
            return false;
    }
    return true;
}

static const char *advice_for(const char *problem)
{
    static const struct {
        const char *sign, *advice;
    } slips[] = {
        {"expected near '}'", "; JSON allows no comma after the last entry"},
        {"unexpected token near ']'", "; JSON allows no comma after the last entry"},
        {"near '/'", "; JSON has no comments"},
        {"near '#'", "; JSON has no comments"},
        {"near '''", "; JSON text goes in double quotes"},
        {"near '\u201c'", "; use straight quotes"},
        {"invalid escape", "; write a backslash as \\\\"},
        {"unexpected newline", "; close the quote, or write a line break as \\n"},
        {"control character 0x",
         "; close the quote, or write a tab as \\t and a line break as \\n"},
        {"' expected near '\"", "; is a comma or colon missing before it?"},
        {"']' expected near '{'", "; is a comma missing before it?"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(slips); i++) {
        if (strstr(problem, slips[i].sign))
            return slips[i].advice;
    }
    return "";
}

static bool is_blank(const char *text, size_t size)
{
    while (size > 0 && g_ascii_isspace(text[size - 1]))
        size--;
    return size == 0;
}

bool gr_document_read_json(GrDocument *document, const char *text, size_t size, GError **error)
{
    if (is_blank(text, size))
        return gr_document_fail(document, 0, error, "the file is empty");
    json_error_t problem;
    document->root =
        json_loadb(text, size, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY | JSON_ALLOW_NUL, &problem);
    if (document->root) {
        size_t values = 0;
        return check_size(document, document->root, 0, &values, error);
    }
    size_t line = (size_t)MAX(problem.line, 0);
    if (json_error_code(&problem) == json_error_stack_overflow)
        return gr_document_fail(document, line, error,
                                "nesting is deeper than the limit of %d levels",
                                GR_CONFIG_MAX_DEPTH);
    g_autofree char *words = g_utf8_make_valid(problem.text, -1);
    return gr_document_fail(document, line, error, "not valid JSON: %s%s", words,
                            advice_for(words));
}
