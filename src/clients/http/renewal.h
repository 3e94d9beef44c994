/*
 * When a user logs in. Threads share each login. One that fails for good stops the session, and no
 * other is tried. Do not hold the service's lock.
 */
#ifndef HPT_CLIENTS_HTTP_RENEWAL_H
#define HPT_CLIENTS_HTTP_RENEWAL_H

#include "clients/http/user.h"

/* Logs in for the first time, unless that is done. Returns why it failed (borrowed), or NULL. */
const char *hpt_renewal_start(hpt_user *user);

/* Logs in if the grant is near its end. After a failure the old one stays in use. */
void hpt_renewal_if_due(hpt_user *user);

/* Whether a login's grant is near its end or has been replaced. It waits for a login under way. */
bool hpt_renewal_is_outdated(hpt_user *user, unsigned login);

/* Replaces a login's grant unless that is done, and waits for a server that is away. */
bool hpt_renewal_replace(hpt_user *user, hpt_target *target, unsigned login);

/* Stops the session, and all logging in, since it no longer helps. */
void hpt_renewal_abandon(hpt_user *user, const char *reason);

#endif
