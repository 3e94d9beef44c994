/* Which of the bodies that an operation takes is sent, and as what. */
#ifndef HPT_OPENAPI_DOCUMENT_BODY_H
#define HPT_OPENAPI_DOCUMENT_BODY_H

#include "openapi/document/operation.h"
#include "openapi/jsonschema/sources.h"

/*
 * Sets an operation's `body`, or skips it if we can write none of its media types. Call it once
 * the schemas' heights are measured.
 */
void hpt_body_choose(hpt_sources *sources, hpt_operation *operation);

/* The media type of a schema that stands for a file's bytes, or NULL for any other. */
const char *hpt_file_type(const hpt_schema *schema);

#endif
