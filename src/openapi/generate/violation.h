/* Breaking exactly one declared constraint of a valid request. Any thread may call these. */
#ifndef HPT_OPENAPI_GENERATE_VIOLATION_H
#define HPT_OPENAPI_GENERATE_VIOLATION_H

#include "openapi/document/document.h"
#include "openapi/generate/mutate.h"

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
