/* The constraints that a value can break, and the mutation that breaks each. */
#ifndef HPT_OPENAPI_GENERATE_MUTATE_H
#define HPT_OPENAPI_GENERATE_MUTATE_H

#include "openapi/document/operation.h"
#include "openapi/jsonschema/shape.h"

#include <hippothesis/choices.h>

/* Constraints are looked for this far below a parameter or the body, and at so many places. */
#define HPT_VIOLATION_MAX_DEPTH 5
#define HPT_VIOLATION_MAX_PLACES 200

typedef struct hpt_mutation hpt_mutation;

typedef struct hpt_mutator {
    const char *reason;
    /* A new array of values to try, simplest first. NULL for the one that removes the value. */
    json_t *(*candidates)(const hpt_mutation *mutation);
    const char *keyword; /* how the keyword that it aims to break ends */
    bool lenient;
} hpt_mutator;

typedef struct hpt_violation {
    const char *reason; /* "wrong-type", "above-maximum" and so on: docs/audit.md has them all */
    char *pointer;      /* "/query/limit" or "/body/pins/[]/position" */
    const hpt_schema *schema;
    bool lenient;                   /* frameworks are known to let it through, as "1" for 1 */
    const hpt_parameter *parameter; /* NULL in the body */

    /* For src/openapi alone. */
    hpt_mutator mutator;
    bool required, as_text;
    size_t depth; /* the way down from the parameter or the body, which is stop 0 */
    struct hpt_stop {
        const char *key; /* NULL for an array's first element */
        const hpt_schema *schema;
    } stops[HPT_VIOLATION_MAX_DEPTH + 1];
} hpt_violation;

struct hpt_mutation {
    hpt_choices *choices;
    const hpt_violation *violation;
    const hpt_shape *shape;
    const json_t *valid; /* the value to mutate */
};

/* The hpt_mutator of each constraint that a place has (new). */
GArray *hpt_mutators_for(const hpt_violation *place, const hpt_shape *shape);

#endif
