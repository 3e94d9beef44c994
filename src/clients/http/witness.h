/*
 * A witness is a read that has succeeded. Sent again, it tells what one request provokes from what
 * has befallen the whole service: that it is away, or that the credential has stopped working.
 */
#ifndef HPT_CLIENTS_HTTP_WITNESS_H
#define HPT_CLIENTS_HTTP_WITNESS_H

#include "clients/http/route.h"
#include "clients/http/user.h"

/* Notes that a call has succeeded. The first read of each route is kept as a witness. */
void hpt_witness_note(const hpt_call *call, const hpt_wire *wire);
void hpt_witness_free(void *data);

bool hpt_witness_exists(hpt_service *service);

/* Sends a few again, until one finds the service there. Gives the last reply, or all zeros. */
hpt_reply hpt_witness_ask(hpt_target *target, hpt_service *service);

/*
 * The status that those which name no instance get with other credentials: 401 only if all of them
 * do, and 0 if none could be asked.
 */
int hpt_witness_status_with(hpt_target *target, hpt_service *service, const GPtrArray *parts);

/* After a 3xx or 4xx: how the credential has stopped working (new), or NULL. */
char *hpt_witness_of_expiry(hpt_target *target, hpt_route *route, int status);

/*
 * Whether a witness that refuses a wrong token accepts the user's. If one refuses that too, sets
 * `expired` to those words (new).
 */
bool hpt_witness_vouches(hpt_target *target, hpt_user *user, char **expired);

/* Whether a route has ever succeeded with the usual credential. */
bool hpt_route_has_served(const hpt_route *route);

/* Notes what a status shows of the usual credential. */
void hpt_witness_weigh(hpt_route *route, int status);

/* Whether the usual credential has never worked. A few operations that refuse it do not show that.
 */
bool hpt_witness_is_locked_out(hpt_service *service);

#endif
