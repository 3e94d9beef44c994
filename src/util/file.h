/* The one way in for files that users hand us, and the one way out for files that we write. */
#ifndef HPT_UTIL_FILE_H
#define HPT_UTIL_FILE_H

#include "util/error.h"

/*
 * Reads a UTF-8 text file of at most `limit` bytes, without its byte-order mark. Returns a new
 * NUL-terminated string, or NULL with an error that names the file.
 */
char *hpt_file_read(const char *path, size_t limit, GError **error);

/* Replaces a file atomically, making its folder first. */
bool hpt_file_write(const char *path, const char *text, GError **error);

#endif
