/* What the audit has to say of one parameter, in the form of a divergence. */
#ifndef HPT_OPENAPI_LINT_DIAGNOSTIC_H
#define HPT_OPENAPI_LINT_DIAGNOSTIC_H

#include "openapi/document/wire.h"
#include "openapi/jsonschema/shape.h"

/* All is borrowed. Only `reason` is required. */
typedef struct hpt_diagnostic {
    const char *reason;  /* one of the words of docs/audit.md, such as "bad-default" */
    const char *pointer; /* "/query/limit" or "/body/tags/[]", where [] is any element */
    const hpt_schema *schema;
    const json_t *value; /* the offending one; only its type is kept */
    bool warning;
} hpt_diagnostic;

/* A new object of path, location, parameter, reason, declared_type and value_type. */
json_t *hpt_diagnostic_detail(const hpt_diagnostic *diagnostic);

/* The same with check, operation, signature, `warning`, and a message that names the operation. */
json_t *hpt_diagnostic_new(const hpt_diagnostic *diagnostic, const char *check,
                           const char *operation, const char *message);

/* The parameter that a pointer leads to (new): "tags[].name". The whole body is "body". */
char *hpt_pointer_parameter(const char *pointer);

/* The body's field that could be taken for this path parameter, or NULL. */
const hpt_field *hpt_field_like_parameter(const hpt_operation *operation,
                                          const hpt_parameter *parameter);

#endif
