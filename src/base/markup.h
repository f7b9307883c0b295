/* Formatted text reduced to plain text, which every writer can then show inertly. */
#pragma once

typedef enum {
    GR_FORMAT_TEXT,
    GR_FORMAT_HTML,
    GR_FORMAT_HTML_LINES, /* HTML in which a newline is a line break */
    GR_FORMAT_MARKDOWN,   /* reads well as it is */
    GR_FORMAT_ANSI,
} GrTextFormat;

/* `source` is UTF-8. The text may still hold control characters: see gr_text_printable. */
char *gr_markup_to_text(const char *source, GrTextFormat format);
