/*
 * Markers shared by the public headers.
 *
 * Every pointer in this API is one of three kinds, and its declaration says which:
 *   new       the caller owns it, and releases it with json_decref() or free()
 *   borrowed  valid while its owner is; the default for parameters
 *   taken     the callee releases it, even when it fails
 */
#ifndef HIPPOTHESIS_API_H
#define HIPPOTHESIS_API_H

#ifdef __cplusplus
#define HPT_API extern "C" __attribute__((visibility("default")))
#else
#define HPT_API __attribute__((visibility("default")))
#endif
#define HPT_PRINTF(format_at, arguments_at) __attribute__((format(printf, format_at, arguments_at)))

/* For a parameter that a callback has no use for. */
#define HPT_UNUSED __attribute__((unused))

/* The number of elements in an array. */
#define HPT_COUNT(array) (sizeof(array) / sizeof((array)[0]))

#endif
