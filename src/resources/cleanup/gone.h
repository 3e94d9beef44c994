/* Whether an instance that cleanup has dealt with is really gone. */
#ifndef HPT_RESOURCES_CLEANUP_GONE_H
#define HPT_RESOURCES_CLEANUP_GONE_H

#include "resources/ownership/holdings.h"

/*
 * An instance is gone when a read or a list says so, whatever its delete answered. Ask of a parent
 * before its children. One that stays may get another `trouble`, and a fresher entry.
 */
bool hpt_is_gone(hpt_target *target, hpt_holding *holding);

/* Whether cleanup's latest delete was accepted, or found nothing to delete. */
bool hpt_delete_was_carried_out(const hpt_holding *holding);

#endif
