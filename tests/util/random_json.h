/* Arbitrary text and JSON for property tests, made of the pieces that error responses have. */
#ifndef HPT_TESTS_UTIL_RANDOM_JSON_H
#define HPT_TESTS_UTIL_RANDOM_JSON_H

#include "support/test.h"

/* Valid UTF-8 (new) of up to `most` pieces. */
char *test_random_text(GRand *random, int most);

/* A new value with up to `depth` levels of containers. */
json_t *test_random_json(GRand *random, int depth);

#endif
