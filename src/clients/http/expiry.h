/*
 * Telling a refusal for an expired token from one that is the operation's own response.
 *
 * A 401, a 403 or a redirect to a login page may be either, so a witness is asked. If that works,
 * the refusal is the operation's own. If it is refused too, the user logs in and the request is
 * sent again. If the witness is refused with the new grant as well, the session stops.
 */
#ifndef HPT_CLIENTS_HTTP_EXPIRY_H
#define HPT_CLIENTS_HTTP_EXPIRY_H

#include "clients/http/route.h"
#include "clients/http/user.h"

/* A request that went with a user's grant, and its reply. */
typedef struct hpt_user_exchange {
    hpt_user *user;
    hpt_target *target;
    hpt_route *route;
    const hpt_reply *reply;
    unsigned login; /* whose grant it had */
    int resends;    /* with a new one, so far */
} hpt_user_exchange;

/* Whether to send it again, with a new grant. If not, the reply counts or the target gave up. */
bool hpt_expiry_resends(const hpt_user_exchange *self);

/* Gives up, with no finding, because the credential has stopped working. */
void hpt_expiry_give_up(hpt_target *target);

#endif
