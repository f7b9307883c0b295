/* autograder.config.json, read as Go reads JSON. Errors are GR_ERROR_CONFIG. */
#pragma once
#include "base/config.h"

#define GR_GO_AUTOGRADER_CONFIG "autograder.config.json"

/* Allows // comments. */
GrConfig *gr_go_config_parse(GBytes *text, GError **error);

/* The child whose key is `key` in any letter case; of several, the last that is not null. */
const GrNode *gr_go_config_get(const GrNode *node, const char *key);

/* A Go duration. Leaves `*ms` alone when absent or empty, and gives 0 for no timeout. */
bool gr_go_config_timeout(const GrNode *node, gint64 *ms, GError **error);
