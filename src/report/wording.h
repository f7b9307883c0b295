/* Figures and phrases that several writers share. All text returned is printable. */
#pragma once
#include "model/result.h"

/* NAN when it was not graded or has no maximum. */
double gr_result_percent(const GrResult *result);
guint gr_result_count_status(const GrResult *result, GrStatus status);

/* The terminal columns that `name` takes once it has been through gr_text_line. */
size_t gr_name_width(const char *name);

/* "76.8%", or "" for NAN. Only everything is 100%, and only nothing is 0%. */
char *gr_say_percent(double percent);
/* "7.68/10" */
char *gr_say_points(double score, double max_score);
/* The result's points, or why it shows none. */
char *gr_say_score(const GrResult *result);
/* "7.68/10 (76.8%), 3 of 4 tests passed" */
char *gr_say_total(const GrResult *result);
/* One line with the first thing that went wrong, lateness and the count of notices; may be "". */
char *gr_say_headline(const GrResult *result);
/* A line (char *) for each adjustment, notice and the like, as "Label: text". */
GPtrArray *gr_say_remarks(const GrResult *result);
/* A row's whole feedback, with its hint. */
char *gr_say_row(const GrRow *row);
/* The heading that `row` starts when it follows `previous` (or NULL): "Basics (2/4)". Else NULL. */
char *gr_say_part(const GrResult *result, const GrRow *previous, const GrRow *row);
/* Adds the annotations to `feedback` as "file:line: text" lines, in a detail for each visibility.
 */
void gr_say_annotations(const GrResult *result, GrFeedback *feedback);
/* "Input", or "Expected output (staff only)". */
char *gr_say_detail_title(const GrDetail *detail);
