/* Shorthand for the models' tests. JSON is written with ' for ". */
#ifndef HPT_TESTS_MODELS_MARQO_SUPPORT_H
#define HPT_TESTS_MODELS_MARQO_SUPPORT_H

#include "support/test.h"

/* A new model with a set-up index for each letter of `names`. */
json_t *test_account(const char *names);

/* Parsed JSON that lasts as long as the test. */
json_t *literal(const char *text);

/* assert_json() for a new value, which it releases. */
#define assert_new_json(actual, expected) \
    do {                                  \
        json_auto_t *made = (actual);     \
        assert_json(made, expected);      \
    } while (0)

#endif
