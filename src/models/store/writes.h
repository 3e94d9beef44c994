/* What accepted writes do to the store model. */
#ifndef HPT_MODELS_STORE_WRITES_H
#define HPT_MODELS_STORE_WRITES_H

#include "models/store/store.h"

typedef struct hpt_write {
    json_t *fields;       /* what was sent; NULL if it is not known how it will read */
    json_t *unknown;      /* an array of the names that were sent, but not as values to be read */
    json_t *refers;       /* an array of the labels of instances whose ids were sent */
    json_t *address;      /* of what a create or a copy made */
    bool replaces;        /* it stands for the whole instance, and may create or overwrite it */
    bool merges;          /* nested objects keep the members that it does not name */
    bool deferred;        /* it was only taken on, and may yet come to nothing */
    const json_t *answer; /* the instance as its response showed it, or NULL */
    hpt_behaviour ignored_as; /* the behaviour of a field that this kind of write ignores */
} hpt_write;

/* Comes before each write, accepted or not. */
void hpt_store_begin_write(hpt_store store, const char *operation);

/* Adds an instance with no fields at the write's address, where no live one is, and returns it. */
json_t *hpt_store_add(hpt_store store, const hpt_kind *kind, const char *label, const char *parent,
                      const hpt_write *write);

/* Gives an instance the fields of a write, and loosens what may follow from them. */
void hpt_store_apply(hpt_store store, json_t *instance, const hpt_write *write, bool is_new);

/* A create or a copy that may have made something at an address that is not known. */
void hpt_store_create_lost(hpt_store store, const hpt_kind *kind);

/* Only a replace, or a write to a singleton, brings back what is deleted. */
void hpt_store_update(hpt_store store, json_t *instance, const hpt_write *write);

/* Deletes an instance, or resets a singleton. */
void hpt_store_delete(hpt_store store, const char *label);

/* A write whose effect is not understood. */
void hpt_store_act(hpt_store store, json_t *instance);

/* Records a value as ours and returns the field. `merges` merges an object into our earlier one. */
json_t *hpt_store_set_field(json_t *instance, const char *name, const json_t *value, bool is_new,
                            bool merges);

/* A write may move the server's own fields, and a write beneath an instance its counters. */
void hpt_store_loosen(hpt_store store, json_t *instance, bool counters);

/* Nothing is known any more of an instance and of what lies beneath it. */
void hpt_store_forget(hpt_store store, json_t *instance);

/* Notes that an instance holds the ids of these, so that it may go when one of them does. */
void hpt_store_refer(hpt_store store, json_t *instance, const json_t *labels);

#endif
