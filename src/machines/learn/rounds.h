/* The values that learning gives to a request's inputs, a round at a time. Pure. */
#ifndef HPT_MACHINES_LEARN_ROUNDS_H
#define HPT_MACHINES_LEARN_ROUNDS_H

#include "engine/choices/random.h"
#include "resources/description/inputs.h"

typedef enum hpt_round {
    HPT_ROUND_ORDINARY,
    HPT_ROUND_REPEAT, /* a create with the same values again */
    HPT_ROUND_OTHER,  /* ordinary too, and each flag the other way */
    HPT_ROUND_AWKWARD,
    HPT_ROUND_EMPTY, /* and times that are past */
    HPT_ROUND_HUGE,  /* for each whole number that has no maximum */
    HPT_ROUND_RANDOM,
} hpt_round;

/* The value (new) for an input in a round, or NULL if the round has none that its schema takes. */
json_t *hpt_round_value(hpt_round round, const hpt_resources *resources, const hpt_part *part,
                        const hpt_input *input, hpt_random *random);

#endif
