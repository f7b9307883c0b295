/* Words for students and staff, kept in parts so that each writer can lay them out. */
#pragma once
#include "base/markup.h"

#include <glib.h>
#include <stdbool.h>

typedef enum {
    GR_VISIBLE,
    GR_VISIBLE_AFTER_DUE,
    GR_VISIBLE_AFTER_PUBLISHED,
    GR_HIDDEN,
} GrVisibility;

typedef enum {
    GR_DETAIL_TEXT,
    GR_DETAIL_DIFF, /* each line starts with '-' (expected), '+' (printed), '@' or a space */
} GrDetailKind;

/* One block of evidence, such as a test's input. */
typedef struct {
    GrDetailKind kind;
    char *title; /* "Input", "Your output" */
    char *text;  /* printable (see gr_text_printable) and already cut to a readable length */
    bool staff_only;
    GrVisibility visibility; /* unless it is for staff only */
    /* NULL, or what `text` was reduced from, for a platform that sanitises and shows `format`. */
    char *source;
    GrTextFormat format;
} GrDetail;

typedef struct {
    char *summary;      /* one printable line that gives the cause; NULL when there is none */
    GPtrArray *details; /* GrDetail */
    bool lacks_files;   /* the cause is that a required file was not submitted */
} GrFeedback;

void gr_feedback_init(GrFeedback *feedback);
void gr_feedback_clear(GrFeedback *feedback);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GrFeedback, gr_feedback_clear)
/* Replaces the summary. The arguments may hold any bytes. */
void gr_feedback_say(GrFeedback *feedback, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Copies `text`, which may hold any bytes, and returns the new detail for the caller to adjust. */
GrDetail *gr_feedback_add(GrFeedback *feedback, const char *title, const char *text);
/* Adds an excerpt of `bytes`: its head and tail when it is long. */
GrDetail *gr_feedback_add_bytes(GrFeedback *feedback, const char *title, GBytes *bytes);
/* Adds a text that its author wrote in `format`, reduced to plain text. `source` is UTF-8. */
GrDetail *gr_feedback_add_formatted(GrFeedback *feedback, const char *title, const char *source,
                                    GrTextFormat format);
/* Appends the details of `from`, and takes its summary unless there is one already. */
void gr_feedback_merge(GrFeedback *feedback, const GrFeedback *from);
/* The summary and the details as plain text; "" when there are none. */
char *gr_feedback_to_text(const GrFeedback *feedback);

/* A remark about a whole submission that changes no score. */
typedef struct {
    char *text; /* one printable line */
    bool staff_only;
} GrNotice;

GPtrArray *gr_notices_new(void);
GrNotice *gr_notices_add(GPtrArray *notices, const char *format, ...) G_GNUC_PRINTF(2, 3);
void gr_notices_extend(GPtrArray *notices, const GPtrArray *from);

/* A remark on one line of a submitted file, such as a linter's. It changes no score. */
typedef struct {
    char *file; /* relative to the submission */
    int line;   /* from 1; 0 for the whole file */
    char *text; /* printable */
    GrVisibility visibility;
} GrAnnotation;

GPtrArray *gr_annotations_new(void);
/* `file` and `text` may hold any bytes. */
GrAnnotation *gr_annotations_add(GPtrArray *annotations, const char *file, int line,
                                 const char *text);
void gr_annotations_extend(GPtrArray *annotations, const GPtrArray *from);
