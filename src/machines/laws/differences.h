/* Which fields of an instance differ between two reads. Pure. */
#ifndef HPT_MACHINES_LAWS_DIFFERENCES_H
#define HPT_MACHINES_LAWS_DIFFERENCES_H

#include "util/json.h"

/*
 * The names (a new array) of those that differ, other than times and what else moves with the
 * clock. An item that is no object has the one field "value". `again` is NULL, or a read straight
 * after the second: what differs in that too changes by itself, and is left out.
 */
json_t *hpt_changed_fields(const json_t *before, const json_t *after, const json_t *again);

/* One of those fields (borrowed), or NULL. */
json_t *hpt_field_in(const json_t *item, const char *name);

#endif
