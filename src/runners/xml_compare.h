/* Judging a student's XML. Nothing here reads a file or the network, whatever the XML names. */
#pragma once
#include "runners/slice.h"

/* The first of these that applies. */
typedef enum {
    GR_XML_ABSENT, /* there is no output to judge */
    GR_XML_MALFORMED,
    GR_XML_INVALID,
    GR_XML_DIFFERENT, /* but for the order of siblings and attributes, and space around text */
    GR_XML_SAME,
} GrXmlLevel;

typedef struct {
    const char *expected;
    const char *dtd;  /* NULL, or the text of one that gr_xml_read_dtd returned */
    const char *root; /* NULL, or the name that the root element must have */
} GrXmlGoal;

typedef struct {
    GrXmlLevel level;
    char *reason; /* NULL, or why it is malformed or invalid */
    char *diff;   /* NULL, or how it differs, with both sides sorted */
} GrXmlVerdict;

void gr_xml_verdict_clear(GrXmlVerdict *verdict);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GrXmlVerdict, gr_xml_verdict_clear)

/* Returns the text of a DTD. Refuses one that is not UTF-8, is broken, or includes another file. */
char *gr_xml_read_dtd(GBytes *file, GError **error);

/* Fails when the goal itself is not well formed. */
bool gr_xml_judge(const GrXmlGoal *goal, const char *actual, GrXmlVerdict *verdict, GError **error);
