/*
 * A namespace, such as "hpt-xxxxxxx-", in the spellings that a server's rules for names may call
 * for: with hyphens, underscores or neither, in small letters or in capitals.
 */
#ifndef HPT_UTIL_NAMESPACE_H
#define HPT_UTIL_NAMESPACE_H

#include "util/json.h"

#include <hippothesis/target.h>

#define HPT_SPELLINGS 6

/* One spelling (new) of a text. The first is the text itself. */
char *hpt_spelled(const char *text, int spelling);

/* The value (new reference) with each spelling of the namespace `from` as that spelling of `to`. */
json_t *hpt_namespace_replace(const json_t *value, const char *from, const char *to);

/* Whether any text in a value has the namespace, however it is spelled. */
bool hpt_namespace_within(const json_t *value, const char *namespace);

/* The value (new reference) with `letters` after each HPT_NAMESPACE, which makes its names new. */
json_t *hpt_namespace_extend(const json_t *value, const char *letters);

#endif
