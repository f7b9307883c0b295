#include "base/error.h"
#include "base/sheet.h"
#include "base/text.h"
#include "runners/report_file.h"

enum {
    PACKAGE,
    CLASS,
    COVERED,
    MISSED,
    COLUMNS
};

static const char *const headings[COLUMNS] = {"PACKAGE", "CLASS", "BRANCH_COVERED",
                                              "BRANCH_MISSED"};

static bool find_columns(const GrSheet *sheet, guint *columns, GError **error)
{
    const GrSheetRow *row = sheet->rows->len ? sheet->rows->pdata[0] : NULL;
    guint count = row ? row->cells->len : 0;
    for (int i = 0; i < COLUMNS; i++) {
        while (columns[i] < count && !g_str_equal(gr_sheet_text(row, columns[i]), headings[i]))
            columns[i]++;
        if (columns[i] == count)
            return gr_fail(error, GR_ERROR_INPUT, "it has no column %s", headings[i]);
    }
    return true;
}

static bool read_count(const GrSheetRow *row, guint column, guint64 *count, GError **error)
{
    return g_ascii_string_to_unsigned(gr_sheet_text(row, column), 10, 0, G_MAXINT, count, NULL) ||
           gr_fail(error, GR_ERROR_INPUT, "line %u lacks a count of branches", row->line);
}

static char *describe(const char *name, guint64 covered, guint64 total)
{
    g_autofree char *line = gr_text_line(name);
    g_autofree char *percent =
        gr_text_number(total ? 100.0 * (double)covered / (double)total : 100, 1);
    return g_strdup_printf("%s: %" G_GUINT64_FORMAT " / %" G_GUINT64_FORMAT " branches (%s%%)\n",
                           line, covered, total, percent);
}

char *gr_jacoco_csv_summarise(GBytes *report, GError **error)
{
    g_autofree char *text = gr_report_decode(report, error);
    g_autoptr(GrSheet) sheet = text ? gr_sheet_parse(text, ',', G_MAXUINT, error) : NULL;
    guint columns[COLUMNS] = {0};
    if (!sheet || !find_columns(sheet, columns, error))
        return NULL;

    g_autoptr(GString) classes = g_string_new(NULL);
    guint64 all_covered = 0, all_missed = 0;
    for (guint i = 1; i < sheet->rows->len; i++) {
        const GrSheetRow *row = sheet->rows->pdata[i];
        guint64 covered = 0, missed = 0;
        if (!read_count(row, columns[COVERED], &covered, error) ||
            !read_count(row, columns[MISSED], &missed, error))
            return NULL;
        if (covered + missed == 0)
            continue;
        all_covered += covered;
        all_missed += missed;
        const char *package = gr_sheet_text(row, columns[PACKAGE]);
        g_autofree char *name =
            g_strconcat(package, *package ? "." : "", gr_sheet_text(row, columns[CLASS]), NULL);
        g_autofree char *line = describe(name, covered, covered + missed);
        g_string_append(classes, line);
    }
    g_autofree char *total = describe("Total", all_covered, all_covered + all_missed);
    return g_strconcat(total, classes->str, NULL);
}
