/* The services of a session: where each is, what it offers, and what has been learnt of it. */
#ifndef HPT_CLIENTS_HTTP_SERVICE_H
#define HPT_CLIENTS_HTTP_SERVICE_H

#include "clients/http/ledger.h"
#include "clients/http/settings.h"
#include "engine/run/target.h"
#include "openapi/document/document.h"

/* How the client tells of its traffic. Each function may be NULL; no line holds a secret. */
typedef struct hpt_traffic {
    void (*logged)(const char *line);     /* service, method, path, status, time and request id */
    void (*reproduced)(const char *line); /* a curl line for each request but a login's */
} hpt_traffic;

/* What the services share. It is the session's backend, so a call finds it through its target. */
typedef struct hpt_client {
    hpt_session *session;
    hpt_settings settings;
    hpt_transport transport;
    hpt_traffic traffic;
    hpt_ledger *ledger;
    GPtrArray *services; /* one for each of the settings' kinds, or the one of --url */
    GPtrArray *excluded; /* GRegex */
    bool local;          /* the environment is `local` */

    const char *unset_variable; /* atomic: one that a step was skipped for */
    char *expired;              /* atomic: how a credential stopped working, or NULL */
    GMutex lock;
    void *holdings; /* resources/ownership/holdings.c keeps here what the runs have made */
    GDestroyNotify free_holdings;
    struct hpt_census *census; /* see resources/cleanup/census.h; may be NULL */
    int64_t next_slot;         /* when --rate lets the next request go */
} hpt_client;

/* What one route's messages have shown that holds for the service's others too. */
typedef struct hpt_usage {
    json_t *words, *guesses; /* by field: the live word to ours; see vocabulary.h */
    json_t *names, *styles;  /* ours to the live one; see util/likeness.h */
} hpt_usage;

struct hpt_service {
    hpt_client *client;
    const hpt_service_kind *kind;
    const char *name;
    const json_t *settings;
    const json_t *learned;  /* settings that this run has learned, which those overrule; or NULL */
    char *url;              /* without a trailing slash; NULL if there is none */
    hpt_document *document; /* the catalog's, or that of --spec; may be NULL */
    hpt_document *live;     /* the one that it serves or the settings name; may be NULL */
    hpt_document *mounted;  /* its route table; may be NULL */
    struct hpt_capture *capture; /* of a service with a catalog: what adds to `live`; or NULL */
    hpt_document *superseded;    /* an earlier `live`, which routes may still use; or NULL */
    GPtrArray *headers;          /* extra ones, as the parts of auth.h */
    GHashTable *security;        /* by scheme: the settings' part, or NULL if it cannot be sent */
    struct hpt_user *user;       /* who logs in by the settings' `auth`: see user.h; may be NULL */
    struct hpt_other_user *other_user; /* see other_user.h; may be NULL */

    /* Atomic flags: it has responded; it has accepted the usual credential; it has refused that. */
    int answered, accepted, refusals;
    /* Atomic: the refusals since the last success, and the denied writes since the last write. */
    int refused_in_a_row, denied_in_a_row;
    int deletes; /* atomic: a DELETE has been sent, so what a witness names may be gone */

    /* Atomic: the routes in a row that have timed out with not a byte, and the last of them. */
    int silences;
    const struct hpt_route *silent;

    int never_back;   /* atomic: it has been waited for in vain, and has served nothing since */
    GRecMutex outage; /* held by the one call that tries again after it */

    GRecMutex lock; /* for the rest */
    GHashTable *routes;
    bool met;          /* hpt_service_unready() has looked for it */
    char *down;        /* why it cannot be tested at all */
    GHashTable *tried; /* each hpt_login that was tried, to why it is no use or to NULL */
    GHashTable *secrecy, *surveyed; /* for secret_fields.h: by name, and the documents read */
    GPtrArray *witnesses;           /* for witness.h */
    GHashTable *served;             /* the routes that have succeeded with the usual credential */
    GHashTable *refused;            /* the others that have answered it with 401 or 403 */
    json_t *tokens;                 /* what the latest login got, by name */
    hpt_usage usage;
    unsigned logins; /* tells one session from the next */
};

/*
 * Holds a service's lock to the end of the block. Take locks in this order: the census's, `outage`,
 * the holdings', a user's `renewing`, this one, and last those of a user, a scope, the session and
 * its results.
 */
#define HPT_SERVICE_LOCKED(service) \
    g_autoptr(GRecMutexLocker) locker G_GNUC_UNUSED = g_rec_mutex_locker_new(&(service)->lock)

hpt_client *hpt_client_of(const hpt_target *target);
hpt_service *hpt_client_service(const hpt_client *client, const char *name);

/* The service of --url, or NULL when the target is the program's own services. */
hpt_service *hpt_client_api(const hpt_client *client);
bool hpt_service_is_api(const hpt_service *service);

/* Whether a route that neither its live document nor its route table has is known to be absent. */
bool hpt_service_lists_routes(const hpt_service *service);

/* Whether a URL has the scheme, host and port of the service's own. */
bool hpt_service_is_at(const hpt_service *service, const char *url);

/* Gives up on the whole service. The first reason stands. */
void hpt_service_mark_down(hpt_service *service, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* That reason (borrowed), or NULL. */
const char *hpt_service_down(hpt_service *service);

/* Stops the session, since a credential has stopped working. The first reason stands. */
void hpt_client_lose_credential(hpt_client *client, const char *reason);

/* The login for a security scheme, or with NULL the usual one. NULL if the service has none. */
const hpt_login *hpt_service_login(const hpt_service *service, const char *scheme);

/* The preset that a path parameter stands for, or NULL. */
const hpt_preset *hpt_service_preset(const hpt_service *service, const char *parameter);

/* A preset's value, or NULL. */
const char *hpt_preset_value(const hpt_client *client, const hpt_preset *preset);

/* The same for a step, which is skipped if there is none; the value is then "". */
const char *hpt_preset_required(hpt_target *target, const hpt_preset *preset);

#endif
