/* Finding records in what a script printed. No I/O and no state. */
#pragma once
#include "model/outcome.h"

typedef struct {
    json_t *records;    /* an array of objects; an XML record's fields are all strings */
    size_t first_named; /* the offset of the first record that has a name, or SIZE_MAX */
    bool has_noise;     /* something else was printed too */
    bool gave_up;       /* the rest would have taken too long to search */
} GrMarkusScan;

/* `text` is UTF-8, but may hold NUL. The caller owns `records`. */
GrMarkusScan gr_markus_scan_xml(const char *text, size_t size);
GrMarkusScan gr_markus_scan_json(const char *text, size_t size);

/* Adds the tests and fields in `out` to `outcome` (see tester.h), by the rules of 2018 or of today.
 * Returns whether `out` held anything but records. */
bool gr_markus_read_records(GBytes *out, bool is_2018, GrOutcome *outcome);
