/* The flags of `gradus test add` that describe a test, and the test that they make. */
#pragma once
#include "base/config.h"

typedef struct GrTestFields GrTestFields;
GrTestFields *gr_test_fields_new(void);
void gr_test_fields_free(GrTestFields *fields);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GrTestFields, gr_test_fields_free)

/* Appends a GOptionEntry for each field; parsing them fills `fields`. */
void gr_test_fields_declare(GrTestFields *fields, GArray *flags);

/* The last value given for a flag, or NULL. */
const char *gr_test_fields_get(const GrTestFields *fields, const char *flag);
/* The first flag given, other than `except` (which may be NULL), or NULL. */
const char *gr_test_fields_any(const GrTestFields *fields, const char *except);

/* Checks only what is needed to write the test down; the assignment's reader judges the rest. */
json_t *gr_test_fields_build(const GrTestFields *fields, bool is_native, GError **error);
