/*
 * An index's query configs, oldest first. A config is named by any spelling of its query, since its
 * id is the server's. models/marqo/account.h has the conventions.
 */
#ifndef HPT_MODELS_MARQO_QUERY_CONFIGS_H
#define HPT_MODELS_MARQO_QUERY_CONFIGS_H

#include "models/marqo/account.h"

/* What the model keeps of a config. */
#define HPT_CONFIG_FIELDS "query quote_mode search_config"

/* The config for a query (borrowed) in an array of configs, or NULL. */
json_t *hpt_config_for(const json_t *configs, const char *query);

int hpt_model_create_config(json_t *model, const char *name, const json_t *config);
int hpt_model_update_config(json_t *model, const char *name, const char *query,
                            const json_t *config);
int hpt_model_delete_config(json_t *model, const char *name, const char *query);

/* Appends each item's own status to the array `statuses`. */
int hpt_model_create_configs(json_t *model, const char *name, const json_t *items,
                             json_t *statuses);

/* A list of configs (new; NULL for NULL), sorted unless its order is known. */
json_t *hpt_configs_to_compare(const json_t *model, const json_t *configs);

/* A new array of the sizes of the pages that list `count` configs, `limit` at a time. */
json_t *hpt_page_sizes(size_t count, size_t limit);

#endif
