/* What the HTML pages share. The templates and stylesheets are in assets/pages/. */
#pragma once
#include "base/config.h"
#include "report/report.h"

/* A JSON string, printable whatever bytes `text` holds; null for NULL. */
json_t *gr_html_text(const char *text);
/* Likewise, and frees `text`. */
json_t *gr_html_take_text(char *text);
/* "2027-02-01 23:59 UTC-05:00", or null for NULL. */
json_t *gr_html_time(GDateTime *time);
/* {class, mark, word}: a status is told by a sign and a word as well as by colour. */
json_t *gr_html_status(GrStatus status);
/* {name, submission}: the roster's name, with the submission's own only where that differs. */
json_t *gr_html_person(const GrAttention *attention, const char *submission);

/* Appends a whole page. Its stylesheets and script are put inline, and added to `data` with the
 * hashes by which its Content-Security-Policy allows them and nothing else. */
void gr_html_render_page(GString *out, const char *page, json_t *data);
