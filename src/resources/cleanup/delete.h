/* Deleting instances: only while they are ours, and in an order that the server accepts. */
#ifndef HPT_RESOURCES_CLEANUP_DELETE_H
#define HPT_RESOURCES_CLEANUP_DELETE_H

#include "resources/ownership/holdings.h"

/*
 * `all` holds hpt_holding that no other thread uses, newest first, and gains what searches find.
 * Afterwards each is HPT_HOLD_GONE, or is left; then its `trouble` may say why. A search passes
 * over those in `staying` (may be NULL).
 */
void hpt_remove_holdings(hpt_scope *scope, GPtrArray *all, GPtrArray *staying);

#endif
