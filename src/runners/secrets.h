/* Tracebacks and compilers quote the teacher's source, which is the answer to the exercise. */
#pragma once
#include "base/tree.h"
#include "model/feedback.h"

/* Replaces each line of `sources` that the feedback quotes. */
bool gr_secrets_blank_out(const GrTree *sources, GrFeedback *feedback, GError **error);
