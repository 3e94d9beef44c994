/* What the schemas of an operation say of the instances that it sends and returns. */
#ifndef HPT_RESOURCES_DESCRIPTION_SCHEMAS_H
#define HPT_RESOURCES_DESCRIPTION_SCHEMAS_H

#include "openapi/document/document.h"
#include "openapi/jsonschema/shape.h"

/* The schemas of an operation's (or NULL's) first JSON 2xx response, and of its body; or NULL. */
const hpt_schema *hpt_response_schema(const hpt_operation *operation);
const hpt_schema *hpt_body_schema(const hpt_operation *operation);

/* A list's query parameters, then the fields of its body, as a new array of hpt_field. */
GArray *hpt_list_inputs(const hpt_operation *list);

/* Whether an operation declares this very status, and not only its class. */
bool hpt_declares_status(const hpt_operation *operation, int status);

/* The schema at a JSON pointer into another's values, or NULL. */
const hpt_schema *hpt_schema_at(const hpt_schema *schema, const char *pointer);

/* The schema of one instance in the responses of a read, or failing that of a list; or NULL. */
const hpt_schema *hpt_shown_schema(const hpt_operation *read, const char *item_at,
                                   const hpt_operation *list, const char *items_at);

/* Whether a schema declares that its values are of these types. */
bool hpt_schema_means(const hpt_schema *schema, unsigned types);

/* A schema's shape as an object. One that has none, or NULL, gives a shape with no fields. */
const hpt_shape *hpt_object_shape(const hpt_schema *schema);

/* The GET that lists what a path parameter can name, or NULL. */
const hpt_operation *hpt_listing_of_parameter(const hpt_operation *operation, const char *name);

#endif
