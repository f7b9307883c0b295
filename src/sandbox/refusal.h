/* Why a machine refuses user namespaces, and what to do about it. */
#pragma once

/* A few lines for the machine whose root folder is `root`. */
char *gr_refusal_cure(const char *root);
