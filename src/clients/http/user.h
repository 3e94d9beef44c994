/* Somebody who logs in by an `auth` of the settings, and what their logins have given so far. */
#ifndef HPT_CLIENTS_HTTP_USER_H
#define HPT_CLIENTS_HTTP_USER_H

#include "clients/http/grant.h"
#include "clients/http/service.h"

typedef struct hpt_user {
    hpt_service *service;
    json_t *auth;             /* with its variables put in */
    const GPtrArray *headers; /* the extra ones that go with its requests; borrowed */
    bool is_other;            /* the settings' `security` is not this user's */

    GMutex renewing;     /* held through a login, and for the four below */
    char *refresh_token; /* the latest, or NULL */
    bool is_settled;     /* a login has worked, so it is known how to send one: */
    bool is_second_way;  /* a client's secret in the body, or a body as a form */
    char *failure;       /* why there can be no more logins */

    GMutex lock; /* for the rest */
    hpt_grant grant;
    unsigned logins;  /* tells one grant from the next */
    int64_t renew_at; /* 0 if the grant's lifetime is unknown */
    char *login_page; /* where a wrong token is redirected to, or NULL */

    /* For expiry.c. */
    unsigned accepted;     /* the latest login whose grant the service has taken */
    GHashTable *own;       /* the refusals that a new grant did not change */
    unsigned futile;       /* how many logins in a row were made for those */
    int64_t believe_until; /* when another is worth making */
} hpt_user;

/* Reads an `auth`, and hides its secrets. Nothing is sent. */
hpt_user *hpt_user_new(hpt_service *service, const json_t *auth, GError **error);
void hpt_user_free(hpt_user *user);

/* Whether a login gives cookies, and no token. */
bool hpt_user_has_sessions(const hpt_user *user);

/* How many logins have worked. */
unsigned hpt_user_logins(hpt_user *user);

/* Keeps the new values of a session's cookies, from a reply to a request of that login. */
void hpt_user_note_cookies(hpt_user *user, unsigned login, const hpt_reply *reply);

/* Notes where the reply to a wrong token leads, if it is a redirect. */
void hpt_user_note_login_page(hpt_user *user, const hpt_reply *reply);

/* Whether a reply redirects there, or to the login operation. */
bool hpt_user_is_sent_to_log_in(hpt_user *user, const hpt_reply *reply);

#endif
