/* Reports that hold a JSON object a line. */
#pragma once
#include "model/result.h"

/* The JSON objects among the lines of `text`. */
json_t *gr_records_read(GBytes *text);
/* A member's text, or "". */
const char *gr_record_text(const json_t *record, const char *key);
bool gr_record_is(const json_t *record, const char *key);
/* Its `status`, one of gr_status_names. Any other is a failure. */
GrStatus gr_record_status(const json_t *record);
