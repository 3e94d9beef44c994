/*
 * The search for an order of racing steps in which every check passes, after Wing and Gong: a step
 * may come next unless another that is still to come had returned before it began. It is pure.
 */
#ifndef HPT_ENGINE_RUN_ORDER_H
#define HPT_ENGINE_RUN_ORDER_H

#include <hippothesis/machine.h>

#define HPT_MAX_ORDER_STATES 2000

typedef struct hpt_racer {
    hpt_step step;
    json_t *seen;        /* NULL if it is to be left out of the search */
    int began, returned; /* ticks of one counter */
    hpt_outcome outcome; /* set by the search: the mildest in any legal order's beginning */
    bool (*permits)(const json_t *model, const hpt_step *step); /* its machine's; may be NULL */
} hpt_racer;

typedef struct hpt_orders {
    json_t *worlds;      /* new: the models that the legal orders end in; empty if there is none */
    const char *unsure;  /* why some order could not be judged, or NULL */
    hpt_verdict nearest; /* owned: the failure that ended the longest legal beginning */
    int culprit;         /* the racer whose failure that is */
} hpt_orders;

/* At most 32 racers, from each of `worlds`, which are left as they are. */
hpt_orders hpt_orders_search(const json_t *worlds, hpt_racer *racers, int count);
void hpt_orders_clear(hpt_orders *orders);

#endif
