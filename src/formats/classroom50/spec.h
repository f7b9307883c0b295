/* Declarative tests as the teacher wrote them, validated. Texts are borrowed from the GrConfig. */
#pragma once
#include "base/config.h"
#include "model/step.h"

typedef enum {
    GR_SPEC_IO,
    GR_SPEC_RUN,
    GR_SPEC_PYTHON,
} GrSpecType;

typedef enum {
    GR_SPEC_EXACT,
    GR_SPEC_INCLUDED,
    GR_SPEC_REGEX,
} GrSpecComparison;

/* An optional text that is absent or empty is NULL. */
typedef struct {
    const char *name, *run, *setup;
    GrSpecType type;
    gint64 points, timeout_s, exit_code;
    GrSpecComparison comparison;
    GBytes *input, *expected;
    const char *input_file, *expected_file;
    GrDisclosure disclosure;
    bool shows_output, shows_command;
} GrTestSpec;

/* Returns a GrTestSpec for each entry of `tests`. Neither node has to be set. */
GPtrArray *gr_classroom50_read_specs(const GrNode *tests, const GrNode *defaults, GError **error);
/* Likewise for a tests.json in either shape. */
GPtrArray *gr_classroom50_read_spec_file(const GrNode *root, GError **error);
