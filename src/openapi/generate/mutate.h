/* The ways to mutate one value. */
#ifndef HPT_OPENAPI_GENERATE_MUTATE_H
#define HPT_OPENAPI_GENERATE_MUTATE_H

#include "openapi/generate/violation.h"
#include "openapi/jsonschema/shape.h"

typedef struct hpt_mutation {
    hpt_choices *choices;
    const hpt_violation *violation;
    const hpt_shape *shape;
    const json_t *valid; /* the value to mutate */
} hpt_mutation;

typedef struct hpt_mutator {
    const char *reason;
    bool (*applies)(const hpt_violation *violation, const hpt_shape *shape);
    /* A new array of values to try, simplest first. NULL for the one that removes the value. */
    json_t *(*candidates)(const hpt_mutation *mutation);
    const char *keyword; /* how the keyword of the violation that it aims at ends */
    bool lenient;
} hpt_mutator;

extern const hpt_mutator hpt_mutators[]; /* ends with a NULL reason */

#endif
