/* Idioms that C and GLib lack. */
#ifndef HPT_UTIL_MACROS_H
#define HPT_UTIL_MACROS_H

#include <glib.h>

/* -1, 0 or 1, for any two numbers; a subtraction could overflow. */
#define HPT_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Holds the mutex `owner->lock` to the end of the block. */
#define HPT_LOCKED(owner) \
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&(owner)->lock)

/* Declares `text` as printf() of the enclosing function's `format` and the arguments after it. */
#define HPT_FORMATTED(text, format)                                                          \
    va_list arguments;                                                                       \
    va_start(arguments, format);                                                             \
    g_autofree char *text = g_strdup_vprintf(format, arguments); /* NOLINT(*-parentheses) */ \
    va_end(arguments)

#endif
