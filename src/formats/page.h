/* Feedback pages that a template makes. As a template is code, the engine runs harness/page/ in a
 * sandbox after scoring, and the pages travel to the writers in the result. */
#pragma once
#include "model/assignment.h"

#define GR_PAGE_TEMPLATE "page_template" /* the key in GrAssignment.format_data that names one */

/* Which page. A set of kinds has the bit 1 << kind for each. */
typedef enum {
    GR_PAGE_DOCUMENT, /* the student's view, as a whole HTML document */
    GR_PAGE_FRAGMENT, /* to go inside another page */
    GR_PAGE_STAFF_DOCUMENT,
    GR_PAGE_STAFF_FRAGMENT,
    GR_PAGE_KINDS,
} GrPageKind;

/* NULL, or the path of the teacher's template among the assignment's `exposed` files. An exercise
 * that makes its config as it runs names the template only in its results. */
const char *gr_page_template_of_assignment(const GrAssignment *assignment);
const char *gr_page_template_of_result(const GrResult *result);

/* What a template is given. `result` is the staff's view. */
json_t *gr_page_context(const GrResult *result, GrPageKind kind);

/* Adds the text that the teacher's template added to a page, for the other output formats. */
void gr_page_add_notes(GrResult *result, const json_t *notes);

void gr_page_keep(GrResult *result, GrPageKind kind, json_t *html);
/* NULL if it was not made. */
const char *gr_page_find(const GrResult *result, GrPageKind kind);
