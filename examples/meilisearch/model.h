/*
 * What Meilisearch's documentation promises, as pure functions over one JSON value. A write returns
 * the error code that its task must fail with, or NULL if the task must succeed.
 */
#ifndef MODEL_H
#define MODEL_H

#include <hippothesis/json.h>
#include <hippothesis/machine.h>

json_t *model_new(const hpt_machine *machine);

/* {"settings": {…}, "documents": {id: document}, "fields": […]} (borrowed), or NULL. */
json_t *model_index(const json_t *model, const char *name);

const char *model_create_index(json_t *model, const char *name);
const char *model_delete_index(json_t *model, const char *name);
const char *model_swap_indexes(json_t *model, const char *first, const char *second);

const char *model_update_settings(json_t *model, const char *name, const json_t *changes);
const char *model_reset_settings(json_t *model, const char *name);

const char *model_add_documents(json_t *model, const char *name, const json_t *batch, bool merge);
const char *model_delete_document(json_t *model, const char *name, const char *id);

/* Whether a search may filter on this field. */
bool model_can_filter(const json_t *index, const char *field);

/* The sorted ids (new) of the documents that match one word and, unless it is "", a genre. */
json_t *model_search(const json_t *index, const char *word, const char *genre);

/*
 * The model does not know how to rank, only that the same settings and documents rank the same way.
 * Returns the first ranking (new) that any index in this state gave for this query.
 */
json_t *model_first_ranking(json_t *model, const json_t *index, const json_t *query,
                            const json_t *ranking);

#endif
