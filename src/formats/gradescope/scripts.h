/* What can be told from the teacher's scripts without running them. */
#pragma once
#include "base/tree.h"

#define GR_GRADESCOPE_SCRIPT "run_autograder"
#define GR_GRADESCOPE_SETUP "setup.sh"

/* Makes scripts and programs executable, and undoes a Windows editor's changes to scripts. */
bool gr_scripts_make_runnable(GrTree *source, GError **error);

/* The program that the #! line of the file at `path` names, or NULL. */
char *gr_scripts_interpreter(const GrTree *source, const char *path);

/* The accounts that setup.sh adds and run_autograder does not. */
GStrv gr_scripts_accounts(const GrTree *source);

/* Words such as "run_autograder uses chown" when grading needs a second user id, or NULL. */
char *gr_scripts_find_user_change(const GrTree *source);

/* A Python module that `source` imports and that `log` says is missing, or NULL. */
char *gr_scripts_find_failed_import(const GrTree *source, GBytes *log);
