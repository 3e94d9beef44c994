/* The values that a refusal or a description offers for an input. Pure; each gives a new array. */
#ifndef HPT_MACHINES_LEARN_OFFERS_H
#define HPT_MACHINES_LEARN_OFFERS_H

#include "util/json.h"

/* The texts of a list of allowed values, as in "must be one of: rsa, ed25519". */
json_t *hpt_offered_choices(const char *text);

/* Regular expressions, as in 'must match "[A-Z]{3}"', each anchored. */
json_t *hpt_offered_patterns(const char *text);

/* What stands in quotes or follows "e.g.", and then the words in capitals. */
json_t *hpt_offered_examples(const char *text);

/* The numbers in it. */
json_t *hpt_offered_numbers(const char *text);

#endif
