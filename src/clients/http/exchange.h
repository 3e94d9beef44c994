/* Sending a request until it has a response that counts: pacing, retries and logging in again. */
#ifndef HPT_CLIENTS_HTTP_EXCHANGE_H
#define HPT_CLIENTS_HTTP_EXCHANGE_H

#include "clients/http/route.h"

/* The reply to a call's request. The target has given up if it does not count. */
hpt_reply hpt_exchange_call(hpt_target *target, const hpt_call *call, const hpt_wire *wire);

/* A request that is no part of any step, such as for a document. It is counted and retried. */
hpt_reply hpt_exchange_aside(hpt_service *service, const hpt_packet *packet);

/* The same on a route, with these parts and with cookies. Silence marks the service down. */
hpt_reply hpt_exchange_housekeeping(hpt_route *route, const json_t *arguments,
                                    const GPtrArray *parts);

#endif
