/* Breaking exactly one declared constraint of a valid request. Any thread may call these. */
#ifndef HPT_OPENAPI_GENERATE_VIOLATION_H
#define HPT_OPENAPI_GENERATE_VIOLATION_H

#include "openapi/document/document.h"

#include <hippothesis/choices.h>

/* Constraints are looked for this far below a parameter or the body, and at so many places. */
#define HPT_VIOLATION_MAX_DEPTH 5
#define HPT_VIOLATION_MAX_PLACES 200

typedef struct hpt_violation {
    const char *reason; /* "wrong-type", "above-maximum" and so on: docs/audit.md has them all */
    char *pointer;      /* "/query/limit" or "/body/pins/[]/position" */
    const hpt_schema *schema;
    bool lenient; /* frameworks are known to let it through, as "1" for 1 */

    /* For src/schema alone. */
    const struct hpt_mutator *mutator;
    const hpt_parameter *parameter; /* NULL in the body */
    bool required, as_text;
    size_t depth; /* the way down from the parameter or the body, which is stop 0 */
    struct hpt_stop {
        const char *key; /* NULL for an array's first element */
        const hpt_schema *schema;
    } stops[HPT_VIOLATION_MAX_DEPTH + 1];
} hpt_violation;

/* One hpt_violation for each constraint of an operation's request (new), the shallowest first. */
GPtrArray *hpt_violations_of(const hpt_operation *operation);

/*
 * The edit (new) that makes valid arguments break a constraint: {"at": a JSON pointer, "value":
 * what goes there}, with no value to remove it. Where the arguments have nothing at the violation's
 * place, the value is the least that has, and "inside" leads to the broken part of it. Returns NULL
 * if it found none. Simplest: just past the constraint.
 */
json_t *hpt_violation_draw(hpt_choices *choices, const hpt_violation *violation,
                           const json_t *arguments);

/* The broken value of an edit, or NULL. */
const json_t *hpt_edit_value(const json_t *edit);

/* The arguments (new) with an edit made. */
json_t *hpt_edit_apply(const json_t *arguments, const json_t *edit);

/*
 * Whether the bytes that these arguments make are invalid, as a server reads them, at or above
 * `pointer`. "1" for 1 in a query is not.
 */
bool hpt_wire_is_broken(const hpt_operation *operation, const json_t *arguments,
                        const char *pointer);

#endif
