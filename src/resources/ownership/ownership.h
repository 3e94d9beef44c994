/* Whether an instance is still ours: what reads and writes show of that, and what may be sent. */
#ifndef HPT_RESOURCES_OWNERSHIP_OWNERSHIP_H
#define HPT_RESOURCES_OWNERSHIP_OWNERSHIP_H

#include "resources/ownership/holdings.h"
#include "resources/ownership/look.h"

typedef enum hpt_owner {
    HPT_OWNER_UNKNOWN,
    HPT_OWNER_NOBODY,
    HPT_OWNER_OTHER,
    HPT_OWNER_US,
} hpt_owner;

/* Whose a holding's address is, by what a look showed. Updates the holding. */
hpt_owner hpt_owner_by_sight(hpt_target *target, hpt_holding *holding, hpt_sight sight,
                             json_t *item);

/* Looks, and says the same. It gives a lagging read a little time to show a create or a delete. */
hpt_owner hpt_owner_now(hpt_target *target, hpt_holding *holding);

/*
 * Pauses before another look for what a write did to a holding. False once it has had `patience`
 * seconds, or if its resource's waits keep being in vain. `aside` is a target for the wait alone.
 */
bool hpt_wait_for_sight(hpt_target *aside, const hpt_holding *holding, hpt_wait *wait,
                        double patience);

/* How many seconds a write that was accepted may take to show. */
double hpt_patience_for(const hpt_holding *holding);

/* After a create: that a list which may be partial lacked its instance counts only if it has it
 * now. */
void hpt_confirm_in_list(hpt_target *target, hpt_holding *holding);

/* Whether its address stays ours, or nobody's, after a delete. */
bool hpt_keeps_its_address(hpt_target *target, const hpt_holding *holding);

/*
 * Looks until a holding's instance is there, or with `gone` until it is not: briefly, or if the
 * service only took the request on, until the deadline `cleanup`. Returns as hpt_look() does.
 */
hpt_sight hpt_look_until(hpt_target *target, hpt_holding *holding, bool gone, json_t **item);

/* Whether a write to an instance, or one that names it, cannot reach somebody else's. */
bool hpt_may_write(hpt_target *target, hpt_holding *holding);

/* Whether an instance may be deleted while other steps are writing to it, or to what needs it. */
bool hpt_may_delete_in_race(hpt_target *target, hpt_holding *holding);

/* Leaves the step out, with a warning that says why its write was not sent. Returns NULL. */
json_t *hpt_leave_unsent(hpt_target *target, const hpt_operation *operation, const char *danger);

/* Under the lock: keeps in the ledger what a sweep would know the instance by. */
void hpt_remember_as(hpt_target *target, hpt_holding *holding, const json_t *item);

#endif
