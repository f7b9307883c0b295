/* The column of a gradebook that an assignment's grades go into. */
#pragma once
#include "roster/roster.h"

typedef struct {
    const char *name;         /* from --column, or NULL */
    double maximum;           /* from --column-max, or 0 */
    const char *const *slugs; /* the assignment's names, its own first; NULL-terminated */
} GrColumnRequest;

typedef struct {
    guint index;
    const char *heading; /* borrowed from the roster or the request */
    bool is_new, is_percentage;
    double maximum; /* 0 when there is none to scale to */
    char decimal_mark;
} GrColumn;

/* A GR_ERROR_USAGE says which columns there are. */
bool gr_column_choose(const GrRoster *roster, const GrColumnRequest *request, GrColumn *column,
                      GError **error);

/* A number with either decimal mark and perhaps a percent sign; NAN for anything else. */
double gr_grade_parse(const char *text);
