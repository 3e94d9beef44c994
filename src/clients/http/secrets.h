/* Telling which values in a service's traffic are secrets, so that the session hides them. */
#ifndef HPT_CLIENTS_HTTP_SECRETS_H
#define HPT_CLIENTS_HTTP_SECRETS_H

#include "clients/http/route.h"

/* Hides a secret that the user gave, and each piece of it that may come back alone. */
void hpt_secrets_given(hpt_session *session, const char *secret, const char *stand_in);

/* Hides the value of each cookie in a Cookie header. */
void hpt_secrets_in_cookies(hpt_session *session, const char *header);

/* Hides a URL's user and password, and the values of its query that are long or named as secrets.
 */
void hpt_secrets_in_url(hpt_service *service, const char *url);

/* Hides those in a response (see response.h) and its cookies, but none that the run drew.
 */
void hpt_secrets_notice(hpt_scope *scope, const hpt_route *route, const hpt_reply *reply,
                        const json_t *response);

/* The same for the named values that a request is made from, such as a ledger entry's `params`. */
void hpt_secrets_among(hpt_scope *scope, hpt_service *service, const json_t *values);

#endif
