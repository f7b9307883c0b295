/* Whose fault a module that cannot be found is: the machine's, or the student's. */
#pragma once
#include "formats/graderutils/exercise.h"

/* The names of the modules that A+'s `image`, which may be NULL, holds beyond Python's own. */
json_t *gr_libraries_of_image(const char *image);

/* Declares Debian's packages of the well-known libraries that the teacher's Python files import. */
void gr_libraries_declare(const GrTree *exercise, GrNeeds *needs);

/* Whether the teacher's Python files import one of the submitted ones. */
bool gr_libraries_finds_work(const GrTree *exercise, const GrTree *submitted);

/* Fails with a GR_ERROR_TOOLCHAIN if a record shows that the machine lacks a library. `data` has
 * `libraries` and `has_work` from the above, and `files`. */
bool gr_libraries_check(const json_t *data, const json_t *records, GError **error);
