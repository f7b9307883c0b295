/* Finds the list of tests that does an assignment's grading. */
#pragma once
#include "base/config.h"
#include "formats/format.h"

typedef struct {
    char *file;
    GrSyntax syntax;
    json_t *path;   /* to the list within the file, as for GrSplice; NULL for a tests.json */
    char *fallback; /* NULL, or the file that grades instead once the list is empty */
    char *winner;   /* NULL, or the script that grades whatever the list holds */
} GrTestSite;

void gr_test_site_free(GrTestSite *site);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GrTestSite, gr_test_site_free)

GrTestSite *gr_test_site_find(const GrReadRequest *request, GError **error);
