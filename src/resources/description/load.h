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

/* Lays a `requests` section (may be NULL) over the recipes, place by place. */
bool hpt_resources_add_recipes(hpt_resources *resources, const json_t *requests, GError **error);

/*
 * For learning, while no other thread runs: sets one key of a resource, or with false removes it.
 * Returns false, and changes nothing, if the user has set that key.
 */
bool hpt_resources_revise(hpt_resources *resources, const hpt_resource *which, const char *key,
                          const json_t *value);
void hpt_resources_revise_recipe(hpt_resources *resources, const hpt_operation *operation,
                                 const json_t *recipe);

#endif
