/* From an operation as machines know it to its address on the live service. */
#ifndef HPT_CLIENTS_HTTP_ROUTE_H
#define HPT_CLIENTS_HTTP_ROUTE_H

#include "clients/http/service.h"
#include "openapi/document/wire.h"

/* An operation, and how it is reached on the live service. */
typedef struct hpt_route {
    hpt_service *service;
    const hpt_operation *operation;      /* as machines know it */
    hpt_operation live;                  /* the same, with its method and path there */
    const char *name;                    /* what hpt_client_route() finds it by */
    const hpt_login *login;              /* NULL if it gets only what -H and the settings give */
    struct hpt_translation *translation; /* NULL unless it is the catalog's */
    bool was_moved;                      /* it has been rebound, and not by the settings */
    int proven;                          /* atomic: it is known to exist */
    GStringChunk *strings;

    /* Atomic, for retry.c and witness.c. */
    int stays_open;   /* it has returned a stream that did not end */
    int never_back;   /* its 502, 503 or 504 has outlasted a pause */
    int outages;      /* in a row that began as it was sent */
    int refuses_with; /* the 401 or 403 that it gives while the credential works elsewhere */
    int was_denied;   /* it has given a 401 or 403, */
    int is_picky;     /* and a success after that, so it goes by what it is sent */
} hpt_route;

/* A request in full. Everything is borrowed. */
typedef struct hpt_call {
    hpt_route *route;
    json_t *arguments;      /* as wire.h has them, in the spelling of the route's document */
    const char *credential; /* as in hpt_request */
    bool aims_at_refusal; /* a 4xx is what counts as success, and says nothing of our credentials */

    /*
     * Asked before a write is sent again, once an attempt may have happened. It may send requests.
     * If it says no, the call gives up as inconclusive. NULL says yes.
     */
    bool (*may_resend)(hpt_target *target, void *data);
    void *data;

    bool only_reads; /* whatever its method */
    bool awaits;     /* it polls for the end of what the run began, so --exclude does not stop it */

    /* If set, this stands in for the sending, as where the request goes as an item of a batch. */
    json_t *(*via)(hpt_target *target, const struct hpt_call *call);
    void *via_data;

    const json_t *headers;  /* texts by name, in place of any such among the arguments; or NULL */
    const char *media_type; /* of its body, in place of the declared one; or NULL */
    bool is_verbatim;       /* the resource client adds no condition or key that it lacks */
    bool is_later_page;     /* of a walk through a list */
} hpt_call;

/* The route for a catalog id, or for "METHOD /path" on the service of --url; or NULL. */
hpt_route *hpt_client_route(hpt_client *client, const char *operation);

/* The route (borrowed) of an operation of one of the service's documents, or of a trace's. */
hpt_route *hpt_route_of(hpt_service *service, const hpt_operation *operation);

/* The route for an id, or for "METHOD /path" whether or not a document has it; or NULL. */
hpt_route *hpt_route_named(hpt_service *service, const char *name);

/* The route of the service's own document that leads to another document's operation, or NULL. */
hpt_route *hpt_route_at(hpt_service *service, const hpt_operation *mounted);

void hpt_route_free(hpt_route *route);

/* Refuses a rebinding of an unknown id, or to a path whose path parameters cannot be filled. */
bool hpt_routes_check(hpt_client *client, GError **error);

/* Rebinds a route that the settings have not. The service's lock must be held. */
void hpt_route_move(hpt_route *route, const char *method, const char *path);

/* Whether --exclude names it: by its id, or its method and path in either spelling. */
bool hpt_route_is_excluded(const hpt_route *route);

/* Whether one of the regular expressions matches it, in the same way. */
bool hpt_route_matches(const hpt_route *route, const GPtrArray *regexes);

hpt_tally *hpt_route_tally(const hpt_route *route);

bool hpt_route_in_catalog(const hpt_route *route);

/* "documented", "partial" or "assumed" for the catalog's operations; else "live". */
const char *hpt_route_evidence(const hpt_route *route);

/* Whether it is the catalog's, and not documented. */
bool hpt_route_is_guess(const hpt_route *route);

/* The operation of the live document or the route table that the route leads to, or NULL. */
const hpt_operation *hpt_route_mounted(const hpt_route *route);

#endif
