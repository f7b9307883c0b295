#include "report/html_page.h"

#include "base/asset.h"
#include "base/template.h"
#include "base/text.h"

enum {
    SHA256_BYTES = 32,
};

static const struct {
    const char *mark, *word;
} statuses[] = {
    [GR_STATUS_PASS] = {"✓", "Passed"},       [GR_STATUS_PARTIAL] = {"~", "Partly passed"},
    [GR_STATUS_FAIL] = {"✗", "Failed"},       [GR_STATUS_ERROR] = {"!", "Test error"},
    [GR_STATUS_TIMEOUT] = {"T", "Timed out"}, [GR_STATUS_SKIPPED] = {"–", "Skipped"},
};

json_t *gr_html_text(const char *text)
{
    g_autofree char *printable = text ? gr_text_printable(text, -1) : NULL;
    return printable ? json_string(printable) : json_null();
}

json_t *gr_html_take_text(char *text)
{
    g_autofree char *owned = text;
    return gr_html_text(owned);
}

json_t *gr_html_time(GDateTime *time)
{
    if (!time)
        return json_null();
    return gr_html_take_text(g_date_time_format(
        time, g_date_time_get_utc_offset(time) == 0 ? "%F %R UTC" : "%F %R UTC%:z"));
}

json_t *gr_html_status(GrStatus status)
{
    return json_pack("{ss ss ss}", "class", gr_status_names[status], "mark", statuses[status].mark,
                     "word", statuses[status].word);
}

json_t *gr_html_person(const GrAttention *attention, const char *submission)
{
    g_autofree char *name = gr_attention_name(attention, submission);
    bool differs = name && !g_str_equal(name, submission);
    return json_pack("{so so}", "name", gr_html_take_text(gr_text_line(name ? name : submission)),
                     "submission", gr_html_take_text(differs ? gr_text_line(submission) : NULL));
}

static const char *asset_text(const char *name, const char *extension)
{
    g_autofree char *path = g_strconcat("assets/pages/", name, extension, NULL);
    const GrAsset *asset = gr_asset_find(path);
    return asset ? asset->data : NULL;
}

static json_t *inline_source(const char *text)
{
    if (!text)
        return json_null();
    guint8 digest[SHA256_BYTES];
    gsize size = sizeof digest;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)text, -1);
    g_checksum_get_digest(checksum, digest, &size);
    g_autofree char *hash = g_base64_encode(digest, size);
    return json_pack("{ss ss}", "source", text, "hash", hash);
}

void gr_html_render_page(GString *out, const char *page, json_t *data)
{
    g_autofree char *style =
        g_strconcat(asset_text("base", ".css"), asset_text(page, ".css"), NULL);
    json_object_set_new(data, "style", inline_source(style));
    json_object_set_new(data, "script", inline_source(asset_text(page, ".js")));
    gr_template_render(out, page, data);
}
