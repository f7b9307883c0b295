#include "base/config.h"
#include "formats/format.h"

GBytes *gr_request_read(const GrReadRequest *request, const char *path, GError **error)
{
    if (g_strcmp0(path, request->draft_file) == 0)
        return g_bytes_ref(request->draft);
    return gr_config_read(path, error);
}
