/*
 * Waiting for a service that is away, as in a restart or a deployment.
 *
 * A refused or dropped connection, a 502, 503 or 504, or a CDN's 521 to 523 may mean that. If a
 * witness works, the reply is the operation's own fault. If the witness fails and later works, the
 * request is sent again, with a warning.
 */
#ifndef HPT_CLIENTS_HTTP_OUTAGE_H
#define HPT_CLIENTS_HTTP_OUTAGE_H

#include "clients/http/route.h"

typedef enum hpt_outage {
    HPT_OUTAGE_NONE,  /* the service is there, or nothing can tell */
    HPT_OUTAGE_OVER,  /* it was away, and is back */
    HPT_OUTAGE_LASTS, /* the target has given up */
} hpt_outage;

/* After a reply that a service which is away would give: asks a witness, until it is back. */
hpt_outage hpt_outage_wait(hpt_target *target, hpt_service *service, const hpt_reply *reply);

/* How long a service may be away without saying that it will be back, in microseconds. */
int64_t hpt_outage_limit(const hpt_service *service);

/* Gives up on a service that stays away. One that had answered has crashed: the run ends.
 */
void hpt_outage_give_up(hpt_target *target, hpt_service *service, const hpt_reply *reply);

#endif
