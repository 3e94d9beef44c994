/* Whether a service has a route, where no document or route table says. */
#ifndef HPT_CLIENTS_HTTP_ROUTE_CHECK_H
#define HPT_CLIENTS_HTTP_ROUTE_CHECK_H

#include "clients/http/route.h"

typedef enum hpt_presence {
    HPT_ROUTE_PRESENT,
    HPT_ROUTE_ABSENT,
    HPT_ROUTE_UNKNOWN, /* no harmless request tells */
} hpt_presence;

/*
 * Sends a request that cannot change anything, and compares its response with those for paths that
 * no service has. A write names something that does not exist, or has a body of the wrong type.
 */
hpt_presence hpt_route_check(hpt_route *route);

#endif
