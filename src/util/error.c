#include "util/error.h"

bool hpt_refuse(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(HPT_ERROR, HPT_ERROR_INPUT, format, arguments));
    va_end(arguments);
    return false;
}
