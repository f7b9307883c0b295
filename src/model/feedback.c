#include "model/feedback.h"

#include "base/list.h"
#include "base/text.h"

enum {
    EXCERPT_LINES = 45,
    EXCERPT_BYTES = 4500,
    AUTHORED_LINES = 1000,
    AUTHORED_BYTES = 65536,
};

static void free_detail(void *data)
{
    GrDetail *detail = data;
    g_free(detail->title);
    g_free(detail->text);
    g_free(detail->source);
    g_free(detail);
}

void gr_feedback_init(GrFeedback *feedback)
{
    *feedback = (GrFeedback){.details = g_ptr_array_new_with_free_func(free_detail)};
}

void gr_feedback_clear(GrFeedback *feedback)
{
    g_clear_pointer(&feedback->summary, g_free);
    g_clear_pointer(&feedback->details, g_ptr_array_unref);
}

static char *G_GNUC_PRINTF(1, 0) format_line(const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    return gr_text_line(text);
}

void gr_feedback_say(GrFeedback *feedback, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *summary = format_line(format, arguments);
    va_end(arguments);
    g_free(feedback->summary);
    feedback->summary = summary;
}

GrDetail *gr_feedback_add(GrFeedback *feedback, const char *title, const char *text)
{
    GrDetail *detail = g_new0(GrDetail, 1);
    detail->title = gr_text_line(title);
    detail->text = gr_text_printable(text, -1);
    g_ptr_array_add(feedback->details, detail);
    return detail;
}

GrDetail *gr_feedback_add_bytes(GrFeedback *feedback, const char *title, GBytes *bytes)
{
    g_autofree char *text = gr_text_excerpt(bytes, EXCERPT_LINES, EXCERPT_BYTES);
    return gr_feedback_add(feedback, title, text);
}

GrDetail *gr_feedback_add_formatted(GrFeedback *feedback, const char *title, const char *source,
                                    GrTextFormat format)
{
    g_autofree char *plain = gr_markup_to_text(source, format);
    g_autoptr(GBytes) bytes = gr_bytes_from_text(plain);
    g_autofree char *text = gr_text_excerpt(bytes, AUTHORED_LINES, AUTHORED_BYTES);
    GrDetail *detail = gr_feedback_add(feedback, title, text);
    detail->source = g_strdup(source);
    detail->format = format;
    return detail;
}

void gr_feedback_merge(GrFeedback *feedback, const GrFeedback *from)
{
    if (!feedback->summary)
        feedback->summary = g_strdup(from->summary);
    feedback->lacks_files |= from->lacks_files;
    GR_EACH (const GrDetail, detail, from->details) {
        GrDetail *copy = g_memdup2(detail, sizeof *detail);
        copy->title = g_strdup(detail->title);
        copy->text = g_strdup(detail->text);
        copy->source = g_strdup(detail->source);
        g_ptr_array_add(feedback->details, copy);
    }
}

char *gr_feedback_to_text(const GrFeedback *feedback)
{
    GString *text = g_string_new(feedback->summary);
    GR_EACH (const GrDetail, detail, feedback->details) {
        g_string_append_printf(text, "%s%s:\n%s", text->len ? "\n\n" : "", detail->title,
                               detail->text);
        if (text->str[text->len - 1] == '\n')
            g_string_truncate(text, text->len - 1);
    }
    return g_string_free(text, false);
}

static void free_notice(void *data)
{
    g_free(((GrNotice *)data)->text);
    g_free(data);
}

GPtrArray *gr_notices_new(void)
{
    return g_ptr_array_new_with_free_func(free_notice);
}

GrNotice *gr_notices_add(GPtrArray *notices, const char *format, ...)
{
    GrNotice *notice = g_new0(GrNotice, 1);
    va_list arguments;
    va_start(arguments, format);
    notice->text = format_line(format, arguments);
    va_end(arguments);
    g_ptr_array_add(notices, notice);
    return notice;
}

void gr_notices_extend(GPtrArray *notices, const GPtrArray *from)
{
    GR_EACH (const GrNotice, notice, from)
        gr_notices_add(notices, "%s", notice->text)->staff_only = notice->staff_only;
}

static void free_annotation(void *data)
{
    GrAnnotation *annotation = data;
    g_free(annotation->file);
    g_free(annotation->text);
    g_free(annotation);
}

GPtrArray *gr_annotations_new(void)
{
    return g_ptr_array_new_with_free_func(free_annotation);
}

GrAnnotation *gr_annotations_add(GPtrArray *annotations, const char *file, int line,
                                 const char *text)
{
    GrAnnotation *annotation = g_new0(GrAnnotation, 1);
    annotation->file = gr_text_printable(file, -1);
    annotation->line = line;
    annotation->text = gr_text_printable(text, -1);
    g_ptr_array_add(annotations, annotation);
    return annotation;
}

void gr_annotations_extend(GPtrArray *annotations, const GPtrArray *from)
{
    GR_EACH (const GrAnnotation, item, from)
        gr_annotations_add(annotations, item->file, item->line, item->text)->visibility =
            item->visibility;
}
