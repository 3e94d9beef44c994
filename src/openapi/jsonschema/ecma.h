/* ECMA-262's regular expressions, in PCRE's spelling. */
#ifndef HPT_OPENAPI_JSONSCHEMA_ECMA_H
#define HPT_OPENAPI_JSONSCHEMA_ECMA_H

#include <glib.h>

/*
 * The pattern (new) for PCRE, which has little room for counted repeats. So an upper count above
 * `most` is dropped, and `dropped` is lowered to the least such count.
 */
char *hpt_ecma_to_pcre(const char *source, size_t most, size_t *dropped);

/* If `at` is a \uXXXX or \u{X} escape, or a surrogate pair of them: its length. Otherwise 0. */
size_t hpt_ecma_code_point(const char *at, gunichar *code);

#endif
