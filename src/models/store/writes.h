/* The changes to the state that creates share with the other writes. */
#ifndef HPT_MODELS_STORE_WRITES_H
#define HPT_MODELS_STORE_WRITES_H

#include "models/store/state.h"

/* Adds a live thing with no fields, and returns it (borrowed). */
json_t *hpt_crud_add_thing(hpt_crud crud, const char *kind, const char *label, const char *parent);

/* Gives a thing the fields of a write, and loosens what may follow from them. */
void hpt_crud_apply(hpt_crud crud, json_t *thing, const hpt_write *write, bool is_new);

/* Records a value as ours. With `merges`, an object is merged into the one that we wrote before. */
void hpt_crud_set_field(json_t *thing, const char *name, const json_t *value, bool is_new,
                        bool merges);

void hpt_crud_forget_fields(json_t *thing);

/* A thing must no longer show the values that we wrote to `from`. */
void hpt_crud_lose_all(json_t *thing, const json_t *from, const char *why);

/* A write may move the server's own fields, and a write beneath a thing may move its counters. */
void hpt_crud_loosen(hpt_crud crud, json_t *thing, bool counters);

/* Some servers make a missing parent for a write beneath it. Then it must be there. */
void hpt_crud_imply_ancestors(hpt_crud crud, const json_t *thing, const char *state);

#endif
