#include "base/config/yaml_error.h"

#include <string.h>

#define QUOTE_IT "put the whole value in single quotes"

/* The first row whose words are in libyaml's problem, or in its context, applies. */
static const struct slip {
    const char *sign, *advice;
    bool blame_start; /* the cause is where the construct began, not where libyaml gave up */
} slips[] = {
    {"mapping values are not allowed", "check the indentation; if the text holds ': ', " QUOTE_IT},
    {"sequence entries are not allowed", "start the list on a new line, or " QUOTE_IT},
    {"could not find expected ':'", "write `key: value`, with a space after the colon", true},
    {"while scanning a quoted scalar", "the quote that opens here is never closed", true},
    {"while parsing a quoted scalar",
     "in double quotes a backslash starts an escape; use single quotes"},
    {"expected ',' or ']'", "close the '[' on this line, or " QUOTE_IT, true},
    {"expected ',' or '}'", "close the '{' on this line, or " QUOTE_IT, true},
    {"expected key",
     "check the indentation; if the text starts with a quote or a bracket, " QUOTE_IT},
    {"expected '-' indicator", "check the indentation"},
    {"cannot start any token", "if the text starts with @, ` or %, " QUOTE_IT},
    {"while scanning an alias", "if the text starts with *, " QUOTE_IT},
    {"while scanning an anchor", "if the text starts with &, " QUOTE_IT},
    {"tag", "if the text starts with !, " QUOTE_IT},
    {"while scanning a block scalar",
     "text after | or > starts on the next line; otherwise " QUOTE_IT},
};

static const struct slip *find_slip(const yaml_parser_t *parser)
{
    for (size_t i = 0; i < G_N_ELEMENTS(slips); i++) {
        if (strstr(parser->problem, slips[i].sign) ||
            (parser->context && strstr(parser->context, slips[i].sign)))
            return &slips[i];
    }
    return NULL;
}

/* A mark's index counts characters, not bytes. */
static bool stopped_at_tab(const yaml_parser_t *parser, const char *text, size_t size)
{
    if (strstr(parser->problem, "tab character"))
        return true;
    glong index = (glong)parser->problem_mark.index;
    return index < g_utf8_strlen(text, (gssize)size) &&
           *g_utf8_offset_to_pointer(text, index) == '\t';
}

/* Text pasted from a web page has no-break spaces where YAML needs plain ones. It trips libyaml on
 * the same line or the next. Returns the line, or 0. */
static size_t find_no_break_space(const char *text, size_t size, size_t problem_line)
{
    size_t line = 1;
    for (size_t i = 0; i + 2 < size && line <= problem_line; i++) {
        line += text[i] == '\n';
        if (line + 1 >= problem_line && line <= problem_line && strchr("\n:-", text[i]) &&
            memcmp(text + i + 1, "\u00a0", 2) == 0)
            return line;
    }
    return 0;
}

bool gr_yaml_explain(const GrDocument *document, const yaml_parser_t *parser, const char *text,
                     size_t size, GError **error)
{
    if (!parser->problem)
        return gr_document_fail(document, 0, error, "not enough memory to read the file");
    if (parser->error == YAML_READER_ERROR)
        return gr_document_fail(
            document, gr_document_line_at(text, MIN(parser->problem_offset, size)), error,
            "not valid YAML: character U+%04X must be written as \\u%04X, in double quotes",
            (unsigned)parser->problem_value, (unsigned)parser->problem_value);

    size_t line = parser->problem_mark.line + 1;
    if (stopped_at_tab(parser, text, size))
        return gr_document_fail(document, line, error,
                                "not valid YAML: there is a tab here; indent with spaces");
    size_t pasted = find_no_break_space(text, size, line);
    if (pasted > 0)
        return gr_document_fail(
            document, pasted, error,
            "not valid YAML: there is a no-break space (U+00A0) here; type a plain space instead");
    const struct slip *slip = find_slip(parser);
    if (!slip)
        return gr_document_fail(document, line, error, "not valid YAML: %s", parser->problem);
    return gr_document_fail(document, slip->blame_start ? parser->context_mark.line + 1 : line,
                            error, "not valid YAML: %s; %s", parser->problem, slip->advice);
}
