/*
 * Which pages of hits a search or a browse may return. Ranking is the service's own affair, so many
 * may be right. These functions return the right page (new) that is nearest to `observed`, which
 * makes the two equal exactly when `observed` is right. A page is an array of HPT_HIT_FIELDS.
 */
#ifndef HPT_MODELS_MARQO_SEARCH_H
#define HPT_MODELS_MARQO_SEARCH_H

#include <hippothesis/json.h>

#define HPT_HIT_FIELDS "_id price"

/* `scene` is from models/marqo/proxy.h, and `request` is the request's body. */
json_t *hpt_search_page(const json_t *scene, const json_t *request, const json_t *observed);
json_t *hpt_browse_page(const json_t *scene, const json_t *request, const json_t *observed);

#endif
