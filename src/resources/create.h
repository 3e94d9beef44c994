/* Making an instance so that it can be shown to be ours, and found again whatever the response. */
#ifndef HPT_RESOURCES_CREATE_H
#define HPT_RESOURCES_CREATE_H

#include "resources/ownership/holdings.h"

/* A create or a copy. Everything is borrowed. */
typedef struct hpt_creation {
    const hpt_part *part;
    hpt_call call;
    json_t *home;         /* the address of its parent, or the given values */
    hpt_holding *parent;  /* or NULL */
    GPtrArray *referents; /* hpt_holding */
    /* Not NULL if it has been sent and answered so, before it was known how to read its response.
     */
    const json_t *response;
} hpt_creation;

/*
 * Sends it and awaits its task. Returns the observation (new), which has an address if something of
 * ours is there now; `made` then gets its holding. The step is left out if the request could
 * overwrite somebody else's instance.
 */
json_t *hpt_create(hpt_target *target, const hpt_creation *creation, hpt_holding **made);

#endif
