/* Writing a request's body in its media type. */
#ifndef HPT_OPENAPI_DOCUMENT_WIRE_BODY_H
#define HPT_OPENAPI_DOCUMENT_WIRE_BODY_H

#include "openapi/document/operation.h"

/* Appends the body, and returns its Content-Type (new) or NULL. A NULL content is JSON. */
char *hpt_body_write(GString *out, const hpt_content *content, const json_t *body, GError **error);

#endif
