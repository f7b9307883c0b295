/* Any result in MarkUs's own terms. The marks of its records always add up to its score. */
#pragma once
#include "model/result.h"

/* The <test> records that a 2018 script prints. */
void gr_markus_write_xml(GString *out, const GrResult *result);
/* The result that today's server returns. */
json_t *gr_markus_write_json(const GrResult *result);

/* `text` may hold any bytes. */
void gr_markus_append_element(GString *out, const char *tag, const char *text);
/* A <test> for each GrRow. */
void gr_markus_append_records(GString *out, const GPtrArray *rows);
