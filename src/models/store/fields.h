/* Holding an item of a read or a list against what an instance's fields should read as. */
#ifndef HPT_MODELS_STORE_FIELDS_H
#define HPT_MODELS_STORE_FIELDS_H

#include "models/store/compare.h"
#include "models/store/store.h"

/* One field of one instance, as the item of a read or of a list shows it. */
typedef struct hpt_field_seen {
    hpt_store store;
    const json_t *instance, *item;
    const char *name;
    bool listed;

    const hpt_traits *traits;
    json_t *field;              /* the model's; NULL if it has none */
    const json_t *read, *value; /* the item's and the model's; each may be NULL */

    /* Set by hpt_store_differs(). */
    const json_t *expected;
    bool is_stale; /* it shows an earlier value, and may only be late */
} hpt_field_seen;

hpt_field_seen hpt_store_see_field(hpt_store store, const json_t *instance, const json_t *item,
                                   const char *name, bool listed);

/* Learns from it. True if it shows what it should not, for no reason that the model accepts. */
bool hpt_store_differs(hpt_field_seen *self);

/* Whether it is not what the response to its write showed. */
bool hpt_belies_answer(const hpt_field_seen *self);

/* How a field's values are compared. */
hpt_comparison hpt_comparison_for(const hpt_traits *traits);

/* Stops checking the fields that differ between two reads with no write between them. */
void hpt_store_learn_volatile(hpt_store store, const json_t *instance, const json_t *first,
                              const json_t *second);

/* How many telling values that we wrote to an instance an item has; -1 if it has another. */
int hpt_store_resemblance(hpt_store store, const json_t *instance, const json_t *item);

/* Whether an item has an instance's id. */
bool hpt_store_has_id(hpt_store store, const json_t *instance, const json_t *item);

/* Whether more than a counted id and common values tell that an item is this instance. */
bool hpt_store_is_unmistakable(const json_t *instance, const json_t *item);

#endif
