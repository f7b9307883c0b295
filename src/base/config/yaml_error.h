/* libyaml's errors, with advice for the slips that people make. */
#pragma once
#include "base/config/document.h"

#include <yaml.h>

/* Sets `error` from a parser that failed on `text`, and returns false. */
bool gr_yaml_explain(const GrDocument *document, const yaml_parser_t *parser, const char *text,
                     size_t size, GError **error);
