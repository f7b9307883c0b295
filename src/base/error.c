#include "base/error.h"

#include <errno.h>

GQuark gr_error_quark(void)
{
    return g_quark_from_static_string("gradus-error");
}

bool gr_fail(GError **error, GrErrorCode code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_set_error_literal(error, GR_ERROR, code, message);
    return false;
}

static bool is_exhaustion(int number)
{
    return number == ENOMEM || number == ENOSPC || number == EDQUOT || number == EMFILE ||
           number == ENFILE || number == EAGAIN || number == EIO;
}

bool gr_fail_errno(GError **error, GrErrorCode code, const char *format, ...)
{
    int number = errno;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return gr_fail(error, is_exhaustion(number) ? GR_ERROR_MACHINE : code, "%s: %s", message,
                   g_strerror(number));
}
