/* Which live route a catalog operation that does not resolve has probably become. */
#ifndef HPT_CLIENTS_MARQO_NEAREST_ROUTE_H
#define HPT_CLIENTS_MARQO_NEAREST_ROUTE_H

#include "clients/http/route.h"

/*
 * The `nearest_routes` of clients/http/kind.h. An id that nothing resembles is left out. A match is
 * clear if there is evidence for it, it is safe, and it leads every other match of either route.
 */
json_t *hpt_nearest_routes(hpt_service *service, const GPtrArray *lost, bool only_clear);

#endif
