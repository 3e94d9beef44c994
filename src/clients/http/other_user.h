/*
 * A second user, who has no rights to the first one's instances: --other-user, and the settings'
 * `other_user`. A target's requests are this user's while its `as_other_user` is set.
 */
#ifndef HPT_CLIENTS_HTTP_OTHER_USER_H
#define HPT_CLIENTS_HTTP_OTHER_USER_H

#include "clients/http/route.h"
#include "clients/http/user.h"

typedef struct hpt_other_user {
    GPtrArray *headers; /* hpt_auth_part */
    hpt_user *login;    /* NULL without an `auth` */
    int is_known;       /* atomic: the service has given it something else than a 401 */
} hpt_other_user;

/* Gives the service its other user, if there is one. Nothing is sent. */
bool hpt_other_user_read(hpt_service *service, GError **error);
void hpt_other_user_free(hpt_other_user *other);

/* Why nothing can be sent as that user (borrowed), or NULL. It logs in if that is still to do. */
const char *hpt_other_user_unready(hpt_service *service);

/* The parts (new) of its request. None is a secret of the first user's. */
GPtrArray *hpt_other_user_parts(const hpt_route *route);

/*
 * Whether to send a request again that got this status, after a new login. `login` is the one whose
 * grant it had. If the credential itself is refused, the target gives up.
 */
bool hpt_other_user_resends(hpt_target *target, const hpt_route *route, int status, unsigned login,
                            bool was_resent);

#endif
