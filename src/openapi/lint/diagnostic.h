/* What the audit has to say of one parameter, in the form of a divergence. */
#ifndef HPT_OPENAPI_LINT_DIAGNOSTIC_H
#define HPT_OPENAPI_LINT_DIAGNOSTIC_H

#include "openapi/document/document.h"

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

/* A pointer (new) to a member of what `pointer` leads to. */
char *hpt_pointer_below(const char *pointer, const char *key);

/* A parameter's pointer (new). */
char *hpt_parameter_pointer(const hpt_parameter *parameter);

#endif
