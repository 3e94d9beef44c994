/* The ways to spoil one value. */
#ifndef HPT_OPENAPI_GENERATE_MUTATE_H
#define HPT_OPENAPI_GENERATE_MUTATE_H

#include "openapi/generate/violation.h"
#include "openapi/jsonschema/shape.h"

typedef struct hpt_spoiling {
    hpt_choices *choices;
    const hpt_breach *breach;
    const hpt_shape *shape;
    const json_t *valid; /* the value to spoil */
} hpt_spoiling;

typedef struct hpt_spoiler {
    const char *reason;
    bool (*applies)(const hpt_breach *breach, const hpt_shape *shape);
    /* A new array of values to try, simplest first. NULL for the one that removes the value. */
    json_t *(*candidates)(const hpt_spoiling *spoiling);
    const char *keyword; /* how the keyword of the violation that it aims at ends */
    bool lenient;
} hpt_spoiler;

extern const hpt_spoiler hpt_spoilers[]; /* ends with a NULL reason */

#endif
