/* Where a value stands in YAML or JSON text, for a message about it. */
#ifndef HPT_UTIL_YAML_LINE_H
#define HPT_UTIL_YAML_LINE_H

#include <stddef.h>

/*
 * The line, from 1, of the key or the element that a JSON pointer leads to. If only a start of the
 * pointer is there, it is the line of that. `depth` gets how many of its keys were found.
 */
size_t hpt_yaml_line(const char *text, const char *pointer, size_t *depth);

#endif
