/* Values as XML, laid out by their schemas' `xml` objects. */
#ifndef HPT_OPENAPI_DOCUMENT_XML_H
#define HPT_OPENAPI_DOCUMENT_XML_H

#include "openapi/jsonschema/schema.h"

/*
 * Appends one well-formed element, called `name` unless its schema names it. A null member is left
 * out. Fails on a name or a character that XML cannot hold.
 */
bool hpt_xml_write(GString *out, const char *name, const hpt_schema *schema, const json_t *value,
                   GError **error);

#endif
