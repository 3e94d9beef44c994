/* What a service may do with a field's value, consistently, without its schema saying so. */
#ifndef HPT_UTIL_BEHAVIOUR_H
#define HPT_UTIL_BEHAVIOUR_H

#include "util/json.h"

/* Bits. behaviour.c says what each means. */
typedef enum hpt_behaviour {
    HPT_EXACT = 1 << 0,

    /* Known by how the value that is read stands to the one that was written. */
    HPT_ROUNDED = 1 << 1,
    HPT_SANITISED = 1 << 2,
    HPT_REFORMATTED = 1 << 3,
    HPT_EXTENDED = 1 << 4,
    HPT_COMPLETED = 1 << 5,
    HPT_SEEN_IN_A_VALUE =
        HPT_ROUNDED | HPT_SANITISED | HPT_REFORMATTED | HPT_EXTENDED | HPT_COMPLETED,

    /* Known only by experiment. */
    HPT_KEPT_BY_REPLACE = 1 << 6,
    HPT_CLAMPED = 1 << 7,
    HPT_REWRITTEN = 1 << 8,
    HPT_OWNED = 1 << 9,
    HPT_CONDITIONAL = 1 << 10,
    HPT_IGNORED_BY_CREATE = 1 << 11,
    HPT_IGNORED_BY_PATCH = 1 << 12,
    HPT_IGNORED_BY_REPLACE = 1 << 13,
    HPT_HIDDEN = 1 << 14,
    HPT_UNLISTED = 1 << 15,
    HPT_SOLE = 1 << 16,
    HPT_RANKED = 1 << 17,
    HPT_OUTLIVES = 1 << 18, /* under the name of the parent, and of no field */
    HPT_REUSED = 1 << 19,   /* of the field that is the id */

    HPT_UNKNOWN_BEHAVIOUR = 1 << 20,
} hpt_behaviour;

/* Of one behaviour: its word in the settings, and what it means as a sentence. */
const char *hpt_behaviour_name(hpt_behaviour behaviour);
const char *hpt_behaviour_meaning(hpt_behaviour behaviour);

/* The bits for a word or an array of words; 0 for NULL. Anything else is HPT_UNKNOWN_BEHAVIOUR. */
unsigned hpt_behaviours_of(const json_t *names);

/* The words (new) of some behaviours, as an array; and all of them, with commas between. */
json_t *hpt_behaviour_names(unsigned behaviours);
char *hpt_behaviour_choices(void);

#endif
