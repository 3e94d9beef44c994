/* What is fixed about a service, as data. A program hands the client its list of these. */
#ifndef HPT_CLIENTS_HTTP_KIND_H
#define HPT_CLIENTS_HTTP_KIND_H

#include "util/keys.h"

typedef struct hpt_service hpt_service;
struct hpt_route;
struct hpt_target;

/* One way to come by a credential and to send it. All but `add_parts` may be NULL. */
typedef struct hpt_login {
    const char *scheme;   /* the security scheme that it fills */
    const char *variable; /* where the user gives the credential ready-made */
    const char *name;     /* what to call it, if not by that variable */

    /* Appends the credential to the parts of auth.h. The service's lock is held. */
    void (*add_parts)(hpt_service *service, GPtrArray *parts);

    /*
     * Logs in, and keeps what it gets in the service's `tokens`. Returns why it could not (new), or
     * NULL. Without this, `variable` must be set. With it, a 401 or 403 ends a session.
     */
    char *(*start)(hpt_service *service);
    bool (*can_restart)(const hpt_service *service);

    /* Shell commands (new) that set the variables which its parts name. */
    char *(*commands)(hpt_service *service);

    /* How an exported program logs in (new): see export/callers.h. */
    json_t *(*describe)(hpt_service *service);
} hpt_login;

/* A path parameter whose value the user gives once, for every operation of a service. */
typedef struct hpt_preset {
    const char *parameter;               /* its name in the service's own document */
    const char *variable, *pointer;      /* where the value is: see hpt_settings_text() */
    bool (*is_called)(const char *name); /* whether a live document means it by this name */
    bool is_instance; /* it names an instance that others use, so only some operations get it */
    const char *noun; /* what to call that instance */
} hpt_preset;

/* A text in an answer, where the catalog has choices. */
typedef struct hpt_word {
    const struct hpt_route *route;
    const char *field, *text;
    const char *like; /* the choice that it is but for letter case and punctuation, or NULL */
} hpt_word;

/* What an instance that cleanup is to delete is doing. */
typedef enum hpt_activity {
    HPT_ACTIVITY_UNKNOWN,
    HPT_ACTIVITY_IDLE,
    HPT_ACTIVITY_BUSY,   /* it is being made or changed */
    HPT_ACTIVITY_ABSENT, /* which a new one may seem to be */
    HPT_ACTIVITY_GOING,  /* it is being deleted, or has been */
} hpt_activity;

typedef struct hpt_service_kind {
    const char *name, *url_variable, *local_url;
    const char *live_path; /* where its framework serves a document */
    bool has_catalog;      /* its document is built in, and its settings are under `services` */

    /* NULL, or ends with NULL. The first is for the operations that the catalog does not have. */
    const hpt_login *const *logins;
    const hpt_preset *presets; /* NULL, or ends with a NULL parameter */
    const hpt_key *login_keys; /* of the settings' `login`, or NULL */
    const char *billed;        /* words in the names of the resources that cost money, or NULL */

    /* The headers (new, or NULL) that go with the usual credential. May be NULL. */
    json_t *(*headers)(const struct hpt_route *route, const json_t *arguments);

    /* The rest may be NULL too. */
    const char *user_data; /* the names, as for names.h, of the fields whose keys are the user's */

    /*
     * Pairs `lost` routes with operations of the live document or the route table that no id leads
     * to, each at most once. Returns a new object of id -> its settings under `operations`. With
     * `only_clear`, it has only those that are safe to use unasked.
     */
    json_t *(*nearest_routes)(hpt_service *service, const GPtrArray *lost, bool only_clear);

    /* The choice that a new word stands for, or NULL. Unless it `is_sure`, that is only for now. */
    const char *(*meaning)(const hpt_word *word, bool *is_sure);

    /* Asks about the instance of a ledger's entry. It sends nothing where it cannot tell. */
    hpt_activity (*activity)(struct hpt_target *target, const json_t *entry);
} hpt_service_kind;

#endif
