/*
 * The client base: the services of one session, and the way from an operation and its arguments to
 * a response. It is the session's backend, so a call finds it through its target.
 */
#ifndef HPT_CLIENTS_HTTP_CLIENT_H
#define HPT_CLIENTS_HTTP_CLIENT_H

#include "clients/http/ledger.h"
#include "clients/http/service.h"

#include <hippothesis/http.h>

/* How the client tells of its traffic. Each function may be NULL; no line holds a secret. */
typedef struct hpt_traffic {
    void (*logged)(const char *line);     /* service, method, path, status, time and request id */
    void (*reproduced)(const char *line); /* a curl line for each request but a login's */
} hpt_traffic;

struct hpt_client {
    hpt_session *session;
    hpt_settings settings;
    hpt_transport transport;
    hpt_traffic traffic;
    hpt_ledger *ledger;
    GPtrArray *services; /* the three, or the one of --url */
    bool local;          /* the environment is `local` */

    const char *unset_variable; /* atomic: one that a step was skipped for */
    GMutex lock;
    int64_t next_slot; /* when --rate lets the next request go */
};

/* Checks the settings and reads the files that they name. It sends nothing, unless for --spec URL.
 */
hpt_client *hpt_client_new(hpt_session *session, const hpt_settings *settings, GError **error);
void hpt_client_free(hpt_client *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hpt_client, hpt_client_free)

hpt_client *hpt_client_of(const hpt_target *target);

/* The service of --url, or NULL when the target is the three services. */
hpt_service *hpt_client_api(const hpt_client *client);
hpt_service *hpt_client_service(const hpt_client *client, const char *name);

/* The route for a catalog id, or for "METHOD /path" on the service of --url; or NULL. */
hpt_route *hpt_client_route(hpt_client *client, const char *operation);

/* HIPPOTHESIS_SYSTEM_ACCOUNT_ID and HIPPOTHESIS_INDEX_NAME. Without one, the step is skipped. */
const char *hpt_account_id(hpt_target *target);
const char *hpt_existing_index(hpt_target *target);

/* A request in full. Everything is borrowed. */
typedef struct hpt_call {
    hpt_route *route;
    const json_t *arguments; /* as openapi/document/wire.h has them, in the spelling of the route's
                                document */
    const char *credential;  /* as in hpt_request */
    const json_t *undo;      /* as in ledger.h, or NULL */
    bool aims_at_refusal; /* a 4xx is what counts as success, and says nothing of our credentials */
} hpt_call;

/* As hpt_send(). */
json_t *hpt_client_call(hpt_target *target, const hpt_call *call);

/* Arguments (new) from flat parameters: the path parameters, and the rest as the query. */
json_t *hpt_client_arguments(hpt_target *target, const hpt_route *route, const json_t *params,
                             const json_t *body);

/* A response without its headers (new), to show as observed. */
json_t *hpt_response_summary(const json_t *response);

/* An undo as ledger.h has it (new), taking its values; NULL if it has no operation. */
json_t *hpt_undo_json(hpt_undo undo);

/*
 * Why the target as a whole could not be tested (new), or NULL: --url never answered or refused
 * every request, or a service was skipped under HIPPOTHESIS_FAIL_ON_UNREACHABLE.
 */
char *hpt_client_untested(hpt_client *client);

#endif
