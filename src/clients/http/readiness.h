/* Meeting a service and trying its credentials: what can be sent, and why not the rest. */
#ifndef HPT_CLIENTS_HTTP_READINESS_H
#define HPT_CLIENTS_HTTP_READINESS_H

#include "clients/http/route.h"

/* An hpt_fetch whose data is a service. Credentials go only to the service's own URL. */
char *hpt_service_fetch(const char *url, void *data, GError **error);

/*
 * Why requests with this login (may be NULL) cannot be sent (borrowed), or NULL. The first time, it
 * reads the live document, rebinds the routes that have clearly moved, and tries the credential on
 * a harmless read.
 */
const char *hpt_service_unready(hpt_service *service, const hpt_login *login);

/* Why the route cannot be used (new), or NULL: its service, its credential, or it is not there. */
char *hpt_route_unready(hpt_route *route);

/* The same, or that it is excluded. */
char *hpt_route_unusable(hpt_route *route);

/* Why one of the program's own services was skipped (new): it is down, or not set up. Or NULL. */
char *hpt_client_absent(hpt_client *client);

/*
 * Why the target as a whole could not be tested (new), or NULL: a credential stopped working, --url
 * never answered or refused every request, or a service was skipped under
 * HIPPOTHESIS_FAIL_ON_UNREACHABLE.
 */
char *hpt_client_untested(hpt_client *client);

#endif
