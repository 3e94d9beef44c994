/*
 * Sending writes as the items of a batch. Each is first put through the resource client as the
 * single request that it stands for, so it is in the ledger and keeps the rules of ownership. Only
 * its sending is replaced. What came of it is then looked up, since each service reports that in
 * its own way, and is handed back as a response to that single request.
 */
#ifndef HPT_RESOURCES_BATCH_H
#define HPT_RESOURCES_BATCH_H

#include "resources/client.h"
#include "resources/description/batches.h"

/* The names of a second create have these after the namespace, and its label is this. */
#define HPT_OTHER_LETTERS "zq"
#define HPT_OTHER_LABEL "the other item of a batch"

/* Everything is borrowed. */
typedef struct hpt_batch_item {
    const hpt_resource_request *request; /* NULL for no item */
    json_t *arguments;
    bool is_tried_alone; /* it goes into the batch only if it is refused alone */
} hpt_batch_item;

typedef enum hpt_batch_extra {
    HPT_NO_EXTRA,
    HPT_MISSING_ID, /* an id that names nothing */
    HPT_REPEATED_ID,
    HPT_TWIN, /* `other` is a create with the same names */
} hpt_batch_extra;

typedef struct hpt_batch_order {
    hpt_batch batch;
    hpt_batch_item own, other; /* what `other` creates is deleted again */
    hpt_batch_extra extra;
    bool is_own_last;
} hpt_batch_order;

/* The observation (new) of the own item, as from hpt_instance_send(). */
json_t *hpt_batch_send(hpt_target *target, const hpt_batch_order *order);

/*
 * The batch's own response (new) to a patch or a delete as its only item, with nothing looked up.
 * `instance` is as a read has shown it.
 */
json_t *hpt_batch_send_one(hpt_target *target, hpt_batch_item item, json_t *instance);

/* What such an observation says of the batch. The response is NULL if none was sent. */
typedef struct hpt_batch_result {
    const json_t *response;
    bool is_other_done;
    bool left_other;    /* what the other item made could not be deleted */
    bool did_any;       /* it carried out an item */
    bool did_refused;   /* it carried out one that had been refused alone */
    bool skipped_sound; /* it left undone what then worked alone, though it was valid and accepted,
                           or reported that item as done */
    bool was_slow;      /* an item showed only after a pause */
    bool is_certain;    /* no request was lost */
} hpt_batch_result;
hpt_batch_result hpt_batch_result_of(const json_t *observation);

#endif
