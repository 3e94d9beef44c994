/* Operations as a small document of their own, for a trace to carry. */
#ifndef HPT_OPENAPI_DOCUMENT_EXPORT_H
#define HPT_OPENAPI_DOCUMENT_EXPORT_H

#include "openapi/document/document.h"

/*
 * A new OpenAPI 3.1 document that hpt_document_new() loads: these operations, and the schemas and
 * security schemes that they need, with 3.2's fields where they have them. It has no prose,
 * examples, servers or URLs other than XML namespaces. An operation's x-hpt-* extensions are kept.
 */
json_t *hpt_operations_export(const hpt_operation *const *operations, size_t count);

#endif
