/* Names that are nearly the same. */
#ifndef HPT_UTIL_SPELLING_H
#define HPT_UTIL_SPELLING_H

#include "util/json.h"

/*
 * The string in the array `names` that `word` most likely stands for (borrowed), or NULL: one that
 * differs only in letter case and punctuation, or by a slip or two of the keyboard.
 */
const char *hpt_likely_spelling(const char *word, const json_t *names);

#endif
