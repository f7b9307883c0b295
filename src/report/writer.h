/* What an output format implements. */
#pragma once
#include "formats/page.h"
#include "report/report.h"
#include "report/tally.h"

struct GrReport {
    const GrWriter *writer;
    GrReportOptions options;
    GrTally *tally; /* of the results before the one being written */
    GString *out;   /* the writer appends here */
    void *state;    /* the writer's own */
};

typedef enum {
    GR_SHAPE_NONE,
    GR_SHAPE_FRAGMENT,
    GR_SHAPE_DOCUMENT,
} GrPageShape;

struct GrWriter {
    const char *name;
    const char *alias;         /* or NULL */
    bool is_for_students;      /* it is only ever given the student's view */
    const GrWriter *for_class; /* NULL, or writes instead when there is a class */
    GrPageShape page_shape;    /* of the rendered page that it writes */
    /* All but `each` may be NULL. */
    void (*begin)(GrReport *report);
    void (*each)(GrReport *report, const GrResult *result);
    void (*end)(GrReport *report);
    GDestroyNotify free_state;
};

/* For a writer that has a `page_shape`. */
GrPageKind gr_writer_page(const GrWriter *writer, bool is_student_view);

extern const GrWriter gr_graderutils_writer, gr_aplus_writer, gr_aplus_document_writer;
extern const GrWriter gr_gradescope_writer, gr_pawtograder_writer;
extern const GrWriter gr_markus_xml_writer, gr_markus_json_writer;
extern const GrWriter gr_text_writer, gr_json_writer, gr_csv_writer, gr_markdown_writer,
    gr_junit_writer, gr_classroom50_writer, gr_release_writer, gr_html_writer, gr_html_class_writer;
