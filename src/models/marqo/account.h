/*
 * The model of one Marqo Cloud account, which all the machines share:
 *
 *     indexes  name -> each live index: cloud, settings, aliases, profiles, configs, documents,
 *              jobs, views and synonyms
 *     deleted  name -> the documents that each deleted index of that name had
 *     forks    target's name -> source and status
 *     keys     name -> scope, and whether it is revoked
 *     ghosts   deleted name -> the index that still serves its reads, where one does
 *     past     what the lagging views may still show (models/marqo/proxy.h)
 *
 * A function named after an operation of the catalog does to the model what the operation does to
 * the service, background work included, and returns the status that the service should answer.
 */
#ifndef HPT_MODELS_MARQO_ACCOUNT_H
#define HPT_MODELS_MARQO_ACCOUNT_H

#include "models/marqo/assumptions.h"

/* A new model of an empty account. */
json_t *hpt_model_new(void);

/* The live index of that name (borrowed), or NULL. */
json_t *hpt_model_index(const json_t *model, const char *name);

/* What a live index has at a JSON pointer such as "/configs" (borrowed), or NULL. */
json_t *hpt_model_part(const json_t *model, const char *name, const char *pointer);

/* The same as admin_lambda has it: NULL also for an index that has no settings record. */
json_t *hpt_model_record(const json_t *model, const char *name, const char *pointer);

/* Whether the index is live and set up for search_proxy. */
bool hpt_model_is_store(const json_t *model, const char *name);

/* Whether an index of that name was ever deleted. */
bool hpt_model_was_deleted(const json_t *model, const char *name);

#endif
