/* Which live route a catalog operation that does not resolve has probably become. */
#ifndef HPT_MACHINES_MARQO_NEAREST_ROUTE_H
#define HPT_MACHINES_MARQO_NEAREST_ROUTE_H

#include "clients/http/route.h"

/*
 * Pairs the `lost` routes of a service with operations of its live document or route table that no
 * id leads to, each at most once. Returns a new object of id -> what to put under that id in the
 * settings' `operations`. An id that nothing resembles is left out.
 */
json_t *hpt_nearest_routes(hpt_service *service, const GPtrArray *lost);

#endif
