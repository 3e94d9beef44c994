/* The changes to the state that creates share with the other writes. */
#ifndef HPT_MODELS_STORE_WRITES_H
#define HPT_MODELS_STORE_WRITES_H

#include "models/store/state.h"

/* Adds a live instance with no fields, and returns it (borrowed). */
json_t *hpt_store_add_instance(hpt_store store, const char *kind, const char *label,
                               const char *parent);

/* Gives an instance the fields of a write, and loosens what may follow from them. */
void hpt_store_apply(hpt_store store, json_t *instance, const hpt_write *write, bool is_new);

/* Records a value as ours. With `merges`, an object is merged into the one that we wrote before. */
void hpt_store_set_field(json_t *instance, const char *name, const json_t *value, bool is_new,
                         bool merges);

void hpt_store_forget_fields(json_t *instance);

/* An instance must no longer show the values that we wrote to `from`. */
void hpt_store_lose_all(json_t *instance, const json_t *from, const char *why);

/* A write may move the server's own fields, and a write beneath an instance may move its counters.
 */
void hpt_store_loosen(hpt_store store, json_t *instance, bool counters);

/* Some servers make a missing parent for a write beneath it. Then it must be there. */
void hpt_store_imply_ancestors(hpt_store store, const json_t *instance, const char *state);

#endif
