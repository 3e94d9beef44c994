/* A change to a request that may get it accepted, and what its recipe says once it has. */
#ifndef HPT_MACHINES_LEARN_REMEDY_H
#define HPT_MACHINES_LEARN_REMEDY_H

#include "machines/learn/learner.h"

/* Where a value comes from, which says whether it may name something of somebody else's. */
typedef enum hpt_origin {
    HPT_MADE_UP,
    HPT_OFFERED_TO_ALL, /* it is one of an enumeration or a catalog */
    HPT_SOMEBODY_ELSES,
} hpt_origin;

/* A remedy (new), which is JSON. It takes the value, and is NULL without one. */
json_t *hpt_remedy_new(const char *place, hpt_recipe_key key, json_t *value, hpt_origin origin);

/* The place that it changes. */
const char *hpt_remedy_place(const json_t *remedy);

/* Changes an attempt's arguments and recipe. The input is required from then on, or else gone. */
void hpt_remedy_apply(hpt_learner *self, hpt_attempt *attempt, const json_t *remedy);

#endif
