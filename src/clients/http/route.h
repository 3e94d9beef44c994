/* From an operation as machines know it to the live service's spelling of it, and back. */
#ifndef HPT_CLIENTS_HTTP_ROUTE_H
#define HPT_CLIENTS_HTTP_ROUTE_H

#include "clients/http/service.h"

/* The route (borrowed) of an operation of one of the service's documents, or of a trace's. */
hpt_route *hpt_route_of(hpt_service *service, const hpt_operation *operation);

/* The route for an id, or for "METHOD /path" whether or not a document has it; or NULL. */
hpt_route *hpt_route_named(hpt_service *service, const char *name);

/* The route of the service's own document that leads to another document's operation, or NULL. */
hpt_route *hpt_route_at(hpt_service *service, const hpt_operation *mounted);

void hpt_route_free(hpt_route *route);

/* Refuses a rebinding of an unknown id, or to a path whose path parameters cannot be filled. */
bool hpt_routes_check(hpt_client *client, GError **error);

/*
 * Arguments as the live service wants them, and its response as the catalog has it (both new). A
 * response that was respelled keeps the original under "live".
 */
json_t *hpt_route_arguments(const hpt_route *route, const json_t *arguments);
json_t *hpt_route_response(const hpt_route *route, const json_t *response);

hpt_tally *hpt_route_tally(const hpt_route *route);

/* "documented", "partial" or "assumed" for the catalog's operations; else "live". */
const char *hpt_route_evidence(const hpt_route *route);

/* The operation of the live document or the route table that the route leads to, or NULL. */
const hpt_operation *hpt_route_mounted(const hpt_route *route);

/* Why the route cannot be used (new), or NULL: its service, its credential, or it is not there. */
char *hpt_route_unusable(hpt_route *route);

#endif
