/* Which credentials go with a request, and logging in. */
#ifndef HPT_CLIENTS_HTTP_AUTH_H
#define HPT_CLIENTS_HTTP_AUTH_H

#include "clients/http/auth_part.h"
#include "clients/http/route.h"

/* The scheme (borrowed) that the route needs and the settings fill in vain, or NULL. */
const char *hpt_auth_unsendable(const hpt_route *route);

/* The parts (new) for a request, extra headers included. `credential` is as in hpt_request. */
GPtrArray *hpt_auth_parts(const hpt_route *route, const char *credential);

/* Whether a route's requests carry a secret at all, and whether another's carry the same ones. */
bool hpt_auth_has_secret(const hpt_route *route);
bool hpt_auth_is_same(const hpt_route *route, const hpt_route *other);

/*
 * "Name: value" lines (new): the parts, then the request's own that they do not replace. For the
 * shell, each secret is a variable that is marked as in captures.h.
 */
GPtrArray *hpt_auth_header_lines(const GPtrArray *parts, const hpt_wire *wire, bool for_shell);

/* The URL (new), with the parts that go in its query. */
char *hpt_auth_url(const char *base, const char *target, const GPtrArray *parts, bool for_shell);

/* Logs in, or looks for the credential. Returns why there is none (new), or NULL. */
char *hpt_auth_log_in(hpt_service *service, const hpt_login *login);

/* How many logins there have been. */
unsigned hpt_auth_login_count(hpt_service *service);

/* Logs in again, unless another worker has since `count`. False if there is no fresh session. */
bool hpt_auth_log_in_again(hpt_service *service, const hpt_login *login, unsigned count);

#endif
