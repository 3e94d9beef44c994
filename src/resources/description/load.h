/* From the layers of a description, in its YAML form, to resources. */
#ifndef HPT_RESOURCES_DESCRIPTION_LOAD_H
#define HPT_RESOURCES_DESCRIPTION_LOAD_H

#include "resources/description/description.h"

/*
 * Infers the resources of a document (borrowed), and lays `learned` and then `written` over them.
 * Each is a `resources` section, or NULL. `operations` holds the hpt_operation that may be used, or
 * is NULL for all. An error names the resource and the key.
 */
hpt_resources *hpt_resources_new(const hpt_document *document, const GPtrArray *operations,
                                 const json_t *learned, const json_t *written, GError **error);

/* The resources of a trace's definition, from hpt_resources_export(). Nothing is inferred. */
hpt_resources *hpt_resources_import(const json_t *definition, GError **error);

/*
 * Respells each operation of a description as its label, and takes out those that are not in the
 * set `usable`, unless that is NULL.
 */
bool hpt_description_resolve(const hpt_document *document, GHashTable *usable, json_t *description,
                             GError **error);

#endif
