/* The one GError domain. A message names the file or operation, the place and the cause. */
#ifndef HPT_UTIL_ERROR_H
#define HPT_UTIL_ERROR_H

#include <glib.h>
#include <stdbool.h>

#define HPT_ERROR (g_quark_from_static_string("hippothesis"))

typedef enum hpt_error_code {
    HPT_ERROR_INPUT,           /* wrong usage, settings or file */
    HPT_ERROR_UNREPRESENTABLE, /* legal JSON, or nearly, that jansson cannot hold */
    HPT_ERROR_UNREACHABLE,     /* the target gave no response */
} hpt_error_code;

/* Sets an HPT_ERROR_INPUT, and returns false so that `return hpt_refuse(...)` ends a function. */
bool hpt_refuse(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
