/* The steps that start an exercise as A+'s container would.
 *
 * A `container.cmd` that is a script gets a step of its own, which runs it up to its call of
 * graderutils (see harness/aplus). The config that it names is read then. The last step runs the
 * tests. Its data is the settings of config.h, and:
 *   files, max_points    from config.yaml
 *   libraries, has_work  see libraries.h
 *   is_scripted          and then `submitted`, the names at the top of the submission
 *   sealed               the submission runs in the phase's companion */
#pragma once
#include "formats/graderutils/exercise.h"

#define GR_GRADERUTILS_STAGE "graderutils"

/* Adds the phase, and returns its last step. `settings` are NULL for a script. */
GrStep *gr_graderutils_add_launch(GrAssignment *assignment, const GrExercise *exercise,
                                  json_t *settings);
