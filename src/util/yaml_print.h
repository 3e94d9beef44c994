/* JSON values as YAML text, which hpt_yaml_parse() reads back equal. */
#ifndef HPT_UTIL_YAML_PRINT_H
#define HPT_UTIL_YAML_PRINT_H

#include "util/json.h"

/* Appends a value on one line. `in_braces` is for a place inside {} or [], where more needs quotes.
 */
void hpt_yaml_append(GString *out, const json_t *value, bool in_braces);

/* Whole lines (new): objects are indented blocks, and any other value is on its key's line. */
char *hpt_yaml_block(const json_t *settings);

#endif
