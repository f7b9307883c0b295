/* The rows of the table in compare.c, which says what each is given. */
#pragma once
#include "runners/compare.h"

GrComparison gr_compare_exact(const GrCheck *check, GBytes *expected, GBytes *actual);
GrComparison gr_compare_contains(const GrCheck *check, GBytes *expected, GBytes *actual);
GrComparison gr_compare_tokens(const GrCheck *check, GBytes *expected, GBytes *actual);
GrComparison gr_compare_numbers(const GrCheck *check, GBytes *expected, GBytes *actual);
GrComparison gr_compare_unordered_lines(const GrCheck *check, GBytes *expected, GBytes *actual);
bool gr_validate_numbers(const GrCheck *check, GError **error);

/* `discreet_reason` is NULL when the reason shows no expected text and quotes no output. */
GrComparison gr_mismatch(const char *discreet_reason, const char *format, ...) G_GNUC_PRINTF(2, 3);
