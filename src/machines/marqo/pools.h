/* The values that the Marqo machines draw. The pools are small, so that steps meet. All are new. */
#ifndef HPT_MACHINES_MARQO_POOLS_H
#define HPT_MACHINES_MARQO_POOLS_H

#include <hippothesis/choices.h>

/* The fields that drawn documents have. A service may add others. */
#define HPT_DOCUMENT_FIELDS \
    "_id productTitle variantImageUrl price color productCollections stock onSale"

/* A query, often one of `known` (borrowed; may be NULL), in any case and with any accent. */
json_t *hpt_draw_query(hpt_choices *choices, const json_t *known);

/* A filter that tells drawn documents apart. */
json_t *hpt_draw_filter(hpt_choices *choices);

/* A search_config, usually with a filter. */
json_t *hpt_draw_search_config(hpt_choices *choices);

json_t *hpt_draw_profile_id(hpt_choices *choices);
json_t *hpt_draw_collection(hpt_choices *choices);

/* A document's id, often a key of the object `documents` (borrowed; may be NULL). */
json_t *hpt_draw_known_id(hpt_choices *choices, const json_t *documents);

/* An array of every id that hpt_draw_known_id() can give. */
json_t *hpt_all_document_ids(void);

/* A document with all the required fields or, for a patch, with any. */
json_t *hpt_draw_document(hpt_choices *choices, const json_t *model, const json_t *documents,
                          bool whole);

/* Sets a field to a value (taken) with some probability. The value is drawn either way. */
void hpt_maybe_set(hpt_choices *choices, double probability, json_t *object, const char *field,
                   json_t *value);

#endif
