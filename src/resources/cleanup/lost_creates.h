/* Finding what a create made when no response led to it. */
#ifndef HPT_RESOURCES_CLEANUP_LOST_CREATES_H
#define HPT_RESOURCES_CLEANUP_LOST_CREATES_H

#include "resources/ownership/holdings.h"

#define HPT_YET_TO_APPEAR "its create was accepted to be done later, and it has not appeared yet"

/*
 * Looks through the list of a search, and adds a holding to `all` for each item that is ours, or
 * may be, and has none there. If the search cannot tell, it gets its `trouble`; otherwise it is
 * gone. `listings` is an object in which the searches of one cleanup share their lists.
 */
void hpt_search(hpt_target *target, hpt_holding *search, GPtrArray *all, json_t *listings);

#endif
