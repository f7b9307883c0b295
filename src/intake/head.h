/* Which commit a submitted repository is at, found without running git in it. */
#pragma once
#include "base/tree.h"

/* The hex name of the commit that .git/HEAD leads to, or NULL. */
char *gr_head_commit(const GrTree *tree);
