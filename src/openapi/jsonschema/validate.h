/* Whether values satisfy schemas, and where they do not. Any thread may call these. */
#ifndef HPT_OPENAPI_JSONSCHEMA_VALIDATE_H
#define HPT_OPENAPI_JSONSCHEMA_VALIDATE_H

#include "openapi/jsonschema/validator.h"

/* `flags` are those of validator.h. */
bool hpt_schema_accepts(const hpt_schema *schema, const json_t *value, unsigned flags);

/*
 * A new array, empty for a valid value, of such objects:
 *
 *     {"pointer": "/hits/0/score", "keyword": "type", "reason": "must be number, not a string",
 *      "message": "/hits/0/score: must be number, not a string"}
 *
 * A missing or forbidden property has its own pointer. No reason quotes the value. The keyword
 * "limit" means that one of our limits left the question open, and is no fault of the value.
 */
json_t *hpt_schema_violations(const hpt_schema *schema, const json_t *value, unsigned flags);

/* Adds them to an array, below `pointer`. A NULL value is a required one that is missing. */
void hpt_schema_add_violations(json_t *violations, const char *pointer, const hpt_schema *schema,
                               const json_t *value, unsigned flags);

#endif
