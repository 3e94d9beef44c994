/* Holding an item of a read or a list against what an instance's fields should read as. */
#ifndef HPT_MODELS_STORE_FIELDS_H
#define HPT_MODELS_STORE_FIELDS_H

#include "models/store/store.h"

/* A field that shows what it should not, for no reason that the model accepts. */
typedef struct hpt_difference {
    hpt_store store;
    const json_t *instance;
    const char *name;
    bool listed; /* it was a list that showed it */

    const hpt_traits *traits;
    json_t *field;
    const json_t *expected, *read; /* `read` is NULL if the item lacks the field */
    bool is_stale;                 /* it shows an earlier value, and may only be late */
} hpt_difference;

/* Learns from what an item shows of one field. True if that is wrong, as `self` then tells. */
bool hpt_store_differs(hpt_difference *self, const json_t *item);

/* Stops checking the fields that differ between two reads with no write between them. */
void hpt_store_learn_volatile(hpt_store store, const json_t *instance, const json_t *first,
                              const json_t *second);

/* How many telling values that we wrote to an instance an item has; -1 if it has another. */
int hpt_store_resemblance(hpt_store store, const json_t *instance, const json_t *item);

/* Whether an item has an instance's id. */
bool hpt_store_has_id(hpt_store store, const json_t *instance, const json_t *item);

#endif
