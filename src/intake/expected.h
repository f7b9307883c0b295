/* The paths that an assignment names: in what it requires, in its commands and in the teacher's
 * scripts. They are the only evidence on which an upload is repaired. */
#pragma once
#include "model/assignment.h"

/* A word with none of these may be anything: a program, a folder, an argument. */
typedef enum {
    GR_MENTION_FILE = 1 << 0,     /* evidently a file that the student provides */
    GR_MENTION_DIRECT = 1 << 1,   /* in a command, not in a script or by inference */
    GR_MENTION_REQUIRED = 1 << 2, /* by a recipe */
    GR_MENTION_PROGRAM = 1 << 3,  /* written as ./NAME */
    GR_MENTION_FOLDER = 1 << 4,   /* entered, or holding the teacher's files */
} GrMentionFlags;

typedef struct {
    char *path;   /* relative to the workspace */
    char *folded; /* see gr_name_fold */
    bool is_glob;
    GrMentionFlags flags;
} GrMention;

typedef struct GrExpected GrExpected;
GrExpected *gr_expected_new(const GrAssignment *assignment);
void gr_expected_free(GrExpected *expected);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GrExpected, gr_expected_free)

/* Adds what the Makefile at the top of `files` names, if the assignment runs it. */
void gr_expected_add_makefile(GrExpected *expected, const GrTree *files);

/* Every GrMention, in the order met. */
const GPtrArray *gr_expected_mentions(const GrExpected *expected);

/* Whether `path` is named in exactly this spelling. */
bool gr_expected_spells(const GrExpected *expected, const char *path);

/* The flags of all that name a file at `path`, in any letter case; 0 when none does. Where code is
 * required, documents do not count: they say nothing of where the work lies. */
GrMentionFlags gr_expected_match(const GrExpected *expected, const char *path);
