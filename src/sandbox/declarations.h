/* What a service enforces and what it publishes. Both come from the catalog, and planted bugs part
 * them. */
#ifndef HPT_SANDBOX_DECLARATIONS_H
#define HPT_SANDBOX_DECLARATIONS_H

#include "openapi/document/document.h"
#include "sandbox/stack.h"

/* The document (new) that a service routes and validates by. Its `source` is the service's name. */
hpt_document *hpt_sb_enforced_document(const hpt_sb_stack *stack, const char *service);

/* The document (new) that a service's framework serves: it has no x-hpt-* extensions. */
json_t *hpt_sb_published_document(const hpt_sb_stack *stack, const char *service);

/* A document's routes as CSV (new): method, path, and the parameters and body fields accepted. */
char *hpt_sb_route_table(const hpt_document *document);

#endif
