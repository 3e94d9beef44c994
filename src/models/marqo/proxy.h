/*
 * What search_proxy knows when it answers a read, now and while it lags.
 *
 * A *scene* is all that decides a read: the serving index's name, filter, profiles and query
 * configs in force (the proxy view), its `views` (the merchandising view) and its `documents`. The
 * two views lag apart, so a read may come from a scene that mixes states which were never true
 * together.
 */
#ifndef HPT_MODELS_MARQO_PROXY_H
#define HPT_MODELS_MARQO_PROXY_H

#include "models/marqo/account.h"

/* The scene (new) of a read sent to this index once nothing lags; null if the read gets 404. */
json_t *hpt_model_scene(const json_t *model, const char *name);

/* Adds the present to the past. Call it after each write. */
void hpt_model_remember(json_t *model);

/* A new array of every scene that a lagging proxy could answer such a read from. */
json_t *hpt_model_past_scenes(const json_t *model, const char *name);

/* Whether those are all. A cache holds old documents too, and a lease has had other runs. */
bool hpt_model_past_is_known(const json_t *model);

#endif
