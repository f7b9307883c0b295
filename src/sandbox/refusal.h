/* Why a machine refuses user namespaces, and what to do about it. */
#pragma once

/* A few lines for the machine whose root folder is `root`. */
char *gr_refusal_cure(const char *root);

/* The AppArmor profile that lets the executable at the real path `program` make them. */
char *gr_refusal_apparmor_profile(const char *program);
