/* Whether two names may be one field's, and the styles in which names are written. */
#ifndef HPT_UTIL_LIKENESS_H
#define HPT_UTIL_LIKENESS_H

#include "util/json.h"

/* Whether they differ at most in letter case and punctuation. */
bool hpt_names_agree(const char *a, const char *b);

/* The string of an array (borrowed) that is the name, or else the first to agree with it; or NULL.
 */
const char *hpt_agreeing_name(const json_t *names, const char *name);

/*
 * From 0 to 1: the share of their parts that two names have in common, where synonyms count as one.
 * The parts of `context` (may be NULL) need not be said: beside get_order, order_id is id.
 */
double hpt_name_likeness(const char *a, const char *b, const char *context);

/* "snake", "kebab", "camel", "pascal", or "plain" for one word in lower case. */
const char *hpt_name_style(const char *name);

/* The name (new) in one of those styles. Underscores at its start stay. */
char *hpt_name_restyle(const char *name, const char *style);

#endif
