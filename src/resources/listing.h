/* Finding instances by name in a list whose envelope is not known. */
#ifndef HPT_RESOURCES_LISTING_H
#define HPT_RESOURCES_LISTING_H

#include "clients/http/client.h"

/*
 * Appends to `items` each object that has a string at `name_at`, however deep it lies, from each
 * page that `next_cursor` leads to. Returns the last response (new).
 */
json_t *hpt_list_named(hpt_target *target, hpt_route *route, const json_t *params,
                       const char *name_at, json_t *items);

#endif
