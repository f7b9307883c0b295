/* The folder of --out: scores.csv, index.html, and in results/ each submission's JSON, feedback and
 * artifacts.
 */
#pragma once
#include "report/gradebook.h"
#include "report/report.h"

typedef struct {
    const char *path;
    const char *const *names;     /* of the submissions, in the order in which they will be added */
    const char *const *artifacts; /* NULL, or the files that a result may keep */
    GrReportOptions options;
    const GrWriter *writer; /* NULL, or the one chosen for stdout, which may bring files */
    const char *roster;     /* NULL, or the path of a file that must not be replaced */
    GrGradebook *gradebook; /* NULL, or that roster, to be filled; it must outlive the folder */
    GPtrArray *notes;       /* gets a sentence (char *) for each thing that the user should know */
} GrOutRequest;

typedef struct GrOut GrOut;

/* Fails, before anything is graded, when the folder cannot be written or a file that gradus did not
 * write is in the way. `notes` and `options.assignment` must outlive the folder. */
GrOut *gr_out_open(const GrOutRequest *request, GError **error);
void gr_out_free(GrOut *out);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GrOut, gr_out_free)

bool gr_out_add(GrOut *out, const GrResult *result, GError **error);
/* Writes what is about the whole class, having set aside the earlier version if results/ holds
 * submissions that this run did not grade. Their files stay. */
bool gr_out_finish(GrOut *out, GError **error);
