/* Request heads read with http-parser: the code under test. */
#ifndef HEAD_H
#define HEAD_H

#include <jansson.h>
#include <stdbool.h>

/* The planted bug: Content-Length is trimmed of all white space, not only of spaces and tabs. */
extern bool head_bug_trim_all_space;
/* Leaves out the guard against a real flaw of http-parser 2.9.4. */
extern bool head_bug_bare_cr;

/*
 * Reads the head at the start of `bytes`, feeding the parser `chunk` bytes at a time. Returns a new
 * {"method": …, "target": …, "headers": [[name, value], …]}, with each byte as one character of
 * Latin-1, or {"refused": reason}. `used` gets the number of bytes that the parser took.
 */
json_t *head_read(const char *bytes, size_t length, size_t chunk, size_t *used);

/* The length that a Content-Length with this value declares, or -1 if it is refused. */
json_int_t head_content_length(const char *value);

#endif
