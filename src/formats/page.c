#include "formats/page.h"

#include "formats/graderutils/output.h"
#include "scoring/view.h"

#define EXTRA_KEY "page"

static const struct {
    bool is_for_staff, is_document;
    const char *key;
} kinds[] = {
    [GR_PAGE_DOCUMENT] = {false, true, "document"},
    [GR_PAGE_FRAGMENT] = {false, false, "fragment"},
    [GR_PAGE_STAFF_DOCUMENT] = {true, true, "document"},
    [GR_PAGE_STAFF_FRAGMENT] = {true, false, "fragment"},
};

const char *gr_page_template_of_assignment(const GrAssignment *assignment)
{
    const char *name =
        json_string_value(json_object_get(assignment->format_data, GR_PAGE_TEMPLATE));
    return name && *name ? name : NULL;
}

const char *gr_page_template_of_result(const GrResult *result)
{
    return gr_graderutils_template_of(result);
}

json_t *gr_page_context(const GrResult *result, GrPageKind kind)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autoptr(GrResult) view =
        kinds[kind].is_for_staff ? NULL : gr_student_view(result, now, false);
    GrOutputOptions options = {.is_student_view = view != NULL, .keeps_fractions = true};
    json_t *context = gr_graderutils_output(view ? view : result, options);
    json_object_set_new(context, "extends_base", json_boolean(kinds[kind].is_document));
    return context;
}

/* Titles may repeat, so `*next` moves past each row that is found. */
static GrFeedback *find_feedback(GrResult *result, const json_t *note, guint *next)
{
    const char *group = json_string_value(json_object_get(note, "group"));
    const char *title = json_string_value(json_object_get(note, "title"));
    for (guint i = *next; title && i < result->rows->len; i++) {
        GrRow *row = result->rows->pdata[i];
        if (g_str_equal(row->name, title) && g_strcmp0(row->part, group) == 0) {
            *next = i + 1;
            return &row->feedback;
        }
    }
    return &result->feedback;
}

void gr_page_add_notes(GrResult *result, const json_t *notes)
{
    guint next = 0;
    for (size_t i = 0; i < json_array_size(notes); i++) {
        const json_t *note = json_array_get(notes, i);
        GrFeedback *feedback = find_feedback(result, note, &next);
        const char *html = json_string_value(json_object_get(note, "html"));
        g_autofree char *text = gr_markup_to_text(html ? html : "", GR_FORMAT_HTML);
        if (*text)
            gr_feedback_add_formatted(feedback, "From your teacher", text, GR_FORMAT_TEXT);
    }
}

static json_t *child(json_t *object, const char *key)
{
    if (!json_object_get(object, key))
        json_object_set_new(object, key, json_object());
    return json_object_get(object, key);
}

void gr_page_keep(GrResult *result, GrPageKind kind, json_t *html)
{
    json_t *pages = child(result->extra, EXTRA_KEY);
    json_object_set(kinds[kind].is_for_staff ? child(pages, GR_EXTRA_STAFF_ONLY) : pages,
                    kinds[kind].key, html);
}

const char *gr_page_find(const GrResult *result, GrPageKind kind)
{
    const json_t *pages = json_object_get(result->extra, EXTRA_KEY);
    if (kinds[kind].is_for_staff)
        pages = json_object_get(pages, GR_EXTRA_STAFF_ONLY);
    return json_string_value(json_object_get(pages, kinds[kind].key));
}
