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

/* A preset's value, or NULL. */
const char *hpt_preset_value(const hpt_client *client, const hpt_preset *preset);

/* The same for a step, which is skipped if there is none; the value is then "". */
const char *hpt_preset_required(hpt_target *target, const hpt_preset *preset);

/* HIPPOTHESIS_SYSTEM_ACCOUNT_ID and HIPPOTHESIS_INDEX_NAME, as presets that are required. */
const char *hpt_account_id(hpt_target *target);
const char *hpt_existing_index(hpt_target *target);

/* A request in full. Everything is borrowed. */
typedef struct hpt_call {
    hpt_route *route;
    json_t *arguments;      /* as wire.h has them, in the spelling of the route's document */
    const char *credential; /* as in hpt_request */
    bool aims_at_refusal; /* a 4xx is what counts as success, and says nothing of our credentials */
} hpt_call;

/* Whether the call can be sent. If not, the target has given up. */
bool hpt_client_ready(hpt_target *target, const hpt_call *call);

/* As hpt_send(), without the ledger: a write goes through resources/send.h. */
json_t *hpt_client_call(hpt_target *target, const hpt_call *call);

/* A response without its headers (new), to show as observed. */
json_t *hpt_response_summary(const json_t *response);

/*
 * Why the target as a whole could not be tested (new), or NULL: --url never answered or refused
 * every request, or a service was skipped under HIPPOTHESIS_FAIL_ON_UNREACHABLE.
 */
char *hpt_client_untested(hpt_client *client);

#endif
