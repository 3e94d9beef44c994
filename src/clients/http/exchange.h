/* One request on the wire: its credentials, its pace and its line in the log. */
#ifndef HPT_CLIENTS_HTTP_EXCHANGE_H
#define HPT_CLIENTS_HTTP_EXCHANGE_H

#include "clients/http/route.h"

#define HPT_MOST_THROTTLES 20
#define HPT_LONGEST_RETRY_AFTER 120 /* seconds */

/* A request with its credentials in place. It borrows from the wire. */
typedef struct hpt_signed {
    hpt_packet packet;
    char *url;
    GPtrArray *headers;
} hpt_signed;

hpt_signed hpt_exchange_sign(const hpt_service *service, const hpt_wire *wire,
                             const GPtrArray *parts);
void hpt_signed_clear(hpt_signed *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(hpt_signed, hpt_signed_clear)

/* Waits for --rate. False if that was cut short; `target`, which may be NULL, has then given up. */
bool hpt_exchange_pace(hpt_client *client, hpt_target *target);

/* The same for a reply's Retry-After. One that is too long marks the service down. */
bool hpt_exchange_wait(hpt_service *service, const hpt_reply *reply, hpt_target *target);

hpt_reply hpt_exchange_once(hpt_service *service, const hpt_packet *packet, int64_t *took);

/* A request that is no part of any step, such as for a document. It is counted and retried. */
hpt_reply hpt_exchange_aside(hpt_service *service, const hpt_packet *packet);

/*
 * The same on a route, with these parts and with cookies. Silence marks the service down. For a
 * route that is excluded nothing is sent, and the reply is all zeros.
 */
hpt_reply hpt_exchange_housekeeping(hpt_route *route, const json_t *arguments,
                                    const GPtrArray *parts);

/* Marks the service down, for this reply. */
void hpt_exchange_unreachable(hpt_service *service, const hpt_reply *reply);

/* The seconds under this name in the settings' `deadlines`, whose `default` is not for these. */
double hpt_exchange_deadline(const hpt_service *service, const char *name, double usual);

#endif
