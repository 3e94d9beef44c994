/*
 * An index's aliases: doc_reads and doc_writes, each with `enabled` and the names of its `targets`.
 * With forks they decide where reads and writes go. models/marqo/account.h has the conventions.
 */
#ifndef HPT_MODELS_MARQO_ALIASES_H
#define HPT_MODELS_MARQO_ALIASES_H

#include "models/marqo/account.h"

/* The aliases of a new index (new). */
json_t *hpt_first_aliases(void);

/* The aliases of one index (new) as they are after an import into another. */
json_t *hpt_aliases_moved(const json_t *aliases, const char *from, const char *into);

/* An index's aliases (borrowed), for a step that changes or copies them; or NULL. */
json_t *hpt_model_aliases(const json_t *model, const char *name);

int hpt_model_add_write_target(json_t *model, const char *name, const char *target);
int hpt_model_remove_write_target(json_t *model, const char *name, const char *target);
int hpt_model_set_write_enabled(json_t *model, const char *name, bool enabled);
int hpt_model_set_read_target(json_t *model, const char *name, const char *target, bool enabled);

/* Removes an index from every list of targets. */
void hpt_model_strike_from_aliases(json_t *model, const char *name);

/* A new array of the indexes that receive a document write sent to this one, itself first. */
json_t *hpt_model_receivers(const json_t *model, const char *name);

/* The name (borrowed) of the index that serves a read sent to this one. */
const char *hpt_model_server(const json_t *model, const char *name);

#endif
