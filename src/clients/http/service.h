/* One service: where it is, what it offers, and what has been learnt of it in this session. */
#ifndef HPT_CLIENTS_HTTP_SERVICE_H
#define HPT_CLIENTS_HTTP_SERVICE_H

#include "clients/http/settings.h"
#include "engine/run/target.h"
#include "openapi/document/document.h"

typedef struct hpt_client hpt_client;
typedef struct hpt_service hpt_service;

/* The kinds of credential. */
typedef enum hpt_scheme {
    HPT_SCHEME_NONE,
    HPT_SCHEME_KEY,
    HPT_SCHEME_BEARER,
    HPT_SCHEME_SESSION,
    HPT_SCHEME_GIVEN, /* what -H and the settings' `security` give for the API of --url */
    HPT_SCHEMES,
} hpt_scheme;

/* A path parameter whose value the user gives once, for every operation of a service. */
typedef struct hpt_preset {
    const char *parameter;               /* its name in the service's own document */
    const char *variable, *pointer;      /* where the value is: see hpt_settings_text() */
    bool (*is_called)(const char *name); /* whether a live document means it by this name */
    bool is_instance; /* it names an instance that others use, so only some operations get it */
} hpt_preset;

/* What is fixed about a service. */
typedef struct hpt_service_kind {
    const char *name, *url_variable, *local_url;
    const char *live_path;     /* where its framework serves a document */
    hpt_scheme scheme;         /* for the operations that the catalog does not have */
    const hpt_preset *presets; /* NULL, or ends with a NULL parameter */
} hpt_service_kind;

/* An operation, and how it is reached on the live service. */
typedef struct hpt_route {
    hpt_service *service;
    const hpt_operation *operation; /* as machines know it */
    hpt_operation live;             /* the same, with the method and path that the settings give */
    const char *name;               /* what hpt_client_route() finds it by */
    hpt_scheme scheme;
    json_t *to_live, *from_live; /* {fields, states, statuses}; NULL if nothing is respelled */
    int proven;                  /* atomic: it is known to exist */
    GStringChunk *strings;
} hpt_route;

struct hpt_service {
    hpt_client *client;
    const hpt_service_kind *kind;
    const char *name;
    const json_t *settings;
    char *url;              /* without a trailing slash; NULL if there is none */
    hpt_document *document; /* the catalog's, or that of --spec; may be NULL */
    hpt_document *live;     /* the one that it serves or the settings name; may be NULL */
    hpt_document *mounted;  /* its route table; may be NULL */
    json_t *headers;        /* extra ones, as auth.h has them */
    json_t *security;       /* the same for each of the document's schemes that the settings fill */
    json_t *secret_fields;  /* as keys, the names that its document marks x-hpt-secret */

    /* Atomic: it has answered; it has accepted the usual credential; it has refused it. */
    int answered, accepted, refusals;

    /* Atomic: the routes in a row that have timed out with not a byte, and the last of them. */
    int silences;
    const hpt_route *silent;

    GRecMutex lock; /* for the rest */
    GHashTable *routes;
    bool met;                   /* hpt_service_unready() has looked for it */
    char *down;                 /* why it cannot be tested at all */
    bool tried[HPT_SCHEMES];    /* that credential was looked for, and tried */
    char *refused[HPT_SCHEMES]; /* why it is no use */
    json_t *cookies;            /* of the session */
    unsigned logins;
};

/* The three services. It ends with a NULL name. */
extern const hpt_service_kind hpt_marqo_services[];

/* One of those, or with NULL the service of --url. */
hpt_service *hpt_service_new(hpt_client *client, const hpt_service_kind *kind, GError **error);
void hpt_service_free(hpt_service *service);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hpt_service, hpt_service_free)

/* Whether it is the service of --url. */
bool hpt_service_is_api(const hpt_service *service);

/* The preset that a path parameter stands for, or NULL. */
const hpt_preset *hpt_service_preset(const hpt_service *service, const char *parameter);

/* Gives up on the whole service. The first reason stands. */
void hpt_service_mark_down(hpt_service *service, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* An hpt_fetch whose data is a service. Credentials go only to the service's own URL. */
char *hpt_service_fetch(const char *url, void *data, GError **error);

/*
 * Why requests with this credential cannot be sent (borrowed), or NULL. The first time, it reads
 * the live document and tries the credential.
 */
const char *hpt_service_unready(hpt_service *service, hpt_scheme scheme);

#endif
