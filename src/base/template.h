/* HTML from a subset of Mustache over JSON data. No state, so any thread may call it.
 *
 *   {{name}}               text, made printable and escaped for content and quoted attributes
 *   {{{name}}}             the same unchanged, for HTML that gradus itself made
 *   {{#name}}...{{/name}}  once per entry of a list, or once for any other value that is true
 *   {{^name}}...{{/name}}  once if the value is false: absent, null, false, 0, "" or []
 *   {{>page}}              assets/pages/page.html, with the current data
 *   {{! comment }}
 *
 * A name is looked up from the innermost section outwards, and a null ends the search. `a.b` goes
 * into an object and `.` is the current value. A line that holds only a section's tag, a partial
 * or a comment leaves no blank line. */
#pragma once
#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

/* Appends to `out`. A malformed template is a GR_ERROR_CONFIG; data can cause no error. */
bool gr_template_expand(GString *out, const char *text, const json_t *data, GError **error);

/* Appends assets/pages/PAGE.html. As that is compiled in, a fault in it is a bug and aborts. */
void gr_template_render(GString *out, const char *page, const json_t *data);
