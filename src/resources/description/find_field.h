/* Finding a field in a schema by its name or its shape. */
#ifndef HPT_RESOURCES_DESCRIPTION_FIND_FIELD_H
#define HPT_RESOURCES_DESCRIPTION_FIND_FIELD_H

#include "resources/description/schemas.h"

/* The pointer (new) to a key, followed by the pointer `rest` (may be NULL). */
json_t *hpt_key_pointer(const char *key, const json_t *rest);

/* The field named by the first of these words that names one. */
const hpt_field *hpt_field_among(const hpt_shape *shape, const char *words);

/* The pointer (new) to the array of instances in a list's response, or NULL. */
json_t *hpt_items_pointer(const hpt_schema *schema, int depth);

/* The folded names (new) that the field behind a path parameter may have, likeliest first. */
char *hpt_names_for_parameter(const char *path_parameter, const char *resource);

/* The pointer (new) to a field with one of these names, at the top or one level down; or NULL. */
json_t *hpt_pointer_among(const hpt_schema *schema, const char *words);

#endif
